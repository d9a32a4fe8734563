"""A whole run: read the project, judge what was asked for, and gather the results."""
