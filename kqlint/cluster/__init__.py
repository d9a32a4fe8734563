"""The four gates: apply, admit, create and schedule. An object and one view go in, a verdict comes out. Pure."""
