"""The Rising Legends app: templates, static files, presenters and demo."""
