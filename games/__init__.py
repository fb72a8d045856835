"""One Django app per game, with everything but its rules."""
