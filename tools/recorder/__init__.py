"""Records what a real control plane and a real Kueue do with a case."""
