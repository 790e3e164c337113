"""The `patentcat` command: `main` runs one of `commands`, and the other modules are what those share."""
