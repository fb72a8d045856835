"""Stored characters, their visibility to each member, and character import and export."""
