"""Importers for other tools' Exalted character files."""
