"""Exalted: templates, static files, presenters, importers and the demo."""
