"""Shared code that depends on no other Brink package."""
