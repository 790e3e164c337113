"""Training for projects, in a process of its own."""
