"""The tools that turn a folder into manifests."""
