"""Models on disk: the format, the store of versions, and single-file exports."""
