"""Recipes, fitting and evaluation: all that makes a bundle."""
