"""Distils the clouds' machine types and accelerators into schemas/machines/."""
