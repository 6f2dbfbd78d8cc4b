"""Placing the starting centers by hand."""
