"""What people write: notes on stories and scenes, the wiki, and the search across them.

It is stored outside the log, so that it can be corrected and erased.
"""
