"""Export, import, replay and verification of a campaign as one zip file."""
