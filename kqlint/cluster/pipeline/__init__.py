"""Leads an object through the four gates: apply, admit, create pods and schedule. Start reading at `judge.py`."""
