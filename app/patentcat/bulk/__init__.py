"""Classifying files: in one process, in several, or on a Dask cluster."""
