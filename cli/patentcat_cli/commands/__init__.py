"""One module a command, with its `add_arguments` and its `run`."""
