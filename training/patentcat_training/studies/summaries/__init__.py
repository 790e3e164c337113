"""Draft abstracts, from claims or from a description."""
