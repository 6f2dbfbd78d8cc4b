"""Watching k-means++ choose its centers."""
