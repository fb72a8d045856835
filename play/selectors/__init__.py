"""Reads that combine the log with the current sheets."""
