"""Which patents to label next: `uncertain` with a model, `first` without one, and `sheet` to write them out."""
