"""What holds for every route, wherever it is defined: access, limits, thread pools, errors, metrics and the log."""
