"""One request format per kind of webhook."""
