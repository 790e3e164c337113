"""Scores for predictions, and the thresholds that are best by them."""
