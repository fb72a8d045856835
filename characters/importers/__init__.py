"""Parsers for character files. No module in this package accesses the database."""
