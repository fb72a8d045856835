"""The REST views and their response schemas, with one module per resource."""
