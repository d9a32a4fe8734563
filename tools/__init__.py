"""Programs for those who work on kqlint."""
