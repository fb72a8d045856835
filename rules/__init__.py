"""The rules engine and the games that run on it. This package does not import Django."""
