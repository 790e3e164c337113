"""From a table's columns to patents."""
