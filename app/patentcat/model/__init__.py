"""A trained model: views, heads and fusions make an ensemble, which makes predictions."""
