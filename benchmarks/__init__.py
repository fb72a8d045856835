"""Measures the real server over loopback, relative to a stock Django application measured in the same run."""
