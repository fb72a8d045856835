"""Campaigns, members, invites and permissions."""
