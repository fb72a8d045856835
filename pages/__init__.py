"""The HTML interface: server-rendered pages."""
