"""Manifests in normal form: every job kind as pod sets, both Kueue versions as one set of queues, and nodes."""
