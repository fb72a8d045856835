"""What every game is built on: actions, questions, dice, sheets and event types."""
