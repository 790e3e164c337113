"""The recipes for users, and how any recipe is read."""
