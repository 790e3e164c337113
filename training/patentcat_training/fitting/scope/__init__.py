"""Fitting which patents a model may judge: their languages, their fields and their topic."""
