"""Node pools, clusters and manifests that Terraform, OpenTofu and eksctl files declare."""
