"""Tools for working on kqlint. They are not part of the package."""
