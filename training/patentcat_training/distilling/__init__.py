"""Makes the built-in table of word vectors: see docs/vectors.md. It needs the `deep` extra."""
