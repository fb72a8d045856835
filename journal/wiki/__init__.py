"""Wiki pages, their history and pictures, and the `[[links]]` that any text can have to a page or a character."""
