"""Which patents to label next: `rounds` picks them, `sheet` writes them out, and `screening` says when to stop."""
