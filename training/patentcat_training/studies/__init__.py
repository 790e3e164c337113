"""The papers' studies, recipes and summaries, run on any patents."""
