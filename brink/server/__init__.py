"""The HTTP server: uvicorn, the WSGI adapter and request limits."""
