"""Kubeflow Trainer: TrainJob and its runtimes."""
