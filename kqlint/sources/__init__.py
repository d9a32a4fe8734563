"""Files, stdin, Lists, kustomize, Helm and snapshots, read into manifests."""
