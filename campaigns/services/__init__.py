"""Writes to campaigns, members and invites."""
