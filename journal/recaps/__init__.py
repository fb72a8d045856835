"""Recaps of stories and game sessions. They contain only what the whole table saw."""
