"""Classify patents from their text and their CPC and IPC codes."""
