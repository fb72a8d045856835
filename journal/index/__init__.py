"""The indexes of words and links, over every kind of record that registers a `TextSource`."""
