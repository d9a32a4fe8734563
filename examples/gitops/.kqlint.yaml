# No settings: this file only marks where the project starts, as its own .git would.
version: 1
