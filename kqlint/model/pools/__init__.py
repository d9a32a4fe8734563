"""Node pools that a project declares, as the nodes that they can make. `cluster.py` reads them all."""
