"""Rising Legends, with the nine optional rules of Realistic Mode."""
