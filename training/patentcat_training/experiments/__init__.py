"""The papers' studies, run on any labelled patents."""
