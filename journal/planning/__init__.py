"""Planned scenes: what a game master prepares, and the action that starts one."""
