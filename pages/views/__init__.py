"""HTML views, one module per resource."""
