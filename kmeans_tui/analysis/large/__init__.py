"""Data too large to hold: search on a sample, then settle and label a part at a time."""
