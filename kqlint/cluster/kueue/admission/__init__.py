"""The admit gate: what Kueue does with a Workload that is alone on an idle cluster."""
