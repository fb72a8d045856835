"""One search over a campaign: the indexed texts, characters' names and sheets, and the log."""
