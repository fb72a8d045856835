"""Connections to outside services, one Django app each."""
