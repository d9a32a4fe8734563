"""Times kqlint beside kubeconform, on generated repositories."""
