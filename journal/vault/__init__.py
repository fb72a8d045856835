"""Import and export of the wiki as a vault: a zip of Markdown files and pictures, as Obsidian stores them."""
