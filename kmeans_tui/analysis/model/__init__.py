"""Saved models: what is needed to label new rows, and its versioned JSON."""
