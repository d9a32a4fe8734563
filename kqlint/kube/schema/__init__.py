"""The bundled schemas, and the check of an object against them."""
