"""Whether Kueue takes an object in hand, and the Workload that it makes of it."""
