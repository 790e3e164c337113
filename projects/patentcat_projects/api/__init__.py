"""The projects' routes. Each hands its work to one operation, in a thread."""
