"""The append-only log: hash chain, indexes and visibility. Independent of any game."""
