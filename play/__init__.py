"""Runs actions against the database and reads their history, for both the pages and the API."""
