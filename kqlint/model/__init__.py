"""Manifests as the gates need them: every job kind as pod sets, both Kueue versions as one set of queues."""
