"""Kueue: its validation, its webhooks, the Workloads that it makes, and their admission."""
