"""Whether Kueue manages an object, and the Workload that it makes for it."""
