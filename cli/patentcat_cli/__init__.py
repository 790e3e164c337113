"""The `patentcat` command, one module a subcommand."""
