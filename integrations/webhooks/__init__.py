"""Outgoing webhooks: models, management pages, REST views and delivery."""
