"""Writes to the data of a character that is stored outside the log."""
