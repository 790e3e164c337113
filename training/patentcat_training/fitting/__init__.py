"""How each view, head and fusion that a recipe can name is fitted."""
