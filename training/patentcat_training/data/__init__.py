"""Training sets: reading them, their targets and their folds."""
