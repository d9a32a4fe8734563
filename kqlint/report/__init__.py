"""Findings and verdicts as text, a file per format."""
