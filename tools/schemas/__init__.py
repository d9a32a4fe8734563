"""The generator of `schemas/`. Its README gives the command."""
