"""Migration, backup and restore."""
