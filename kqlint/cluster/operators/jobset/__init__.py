"""JobSet. Trainer runs every TrainJob as one, so these rules serve both."""
