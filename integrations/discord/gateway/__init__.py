"""The asynchronous part of the bot. No other package imports hikari."""
