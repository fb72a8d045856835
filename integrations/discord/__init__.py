"""The Discord bot: slash commands over the Gateway, account links, bound channels and mentions."""
