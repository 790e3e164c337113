"""Makes the built-in table of word vectors: see docs/reference/methods.md. It needs the `deep` extra."""
