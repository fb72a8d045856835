"""Notifies open pages, event streams and webhooks that a campaign has changed."""
