"""Response schemas and the functions that build them."""
