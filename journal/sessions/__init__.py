"""Game sessions. The log has their bounds, and `GameSession` their editable details."""
