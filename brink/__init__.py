"""The project: settings, root URLs, the ASGI application and the `brink` command."""
