"""Talking to a real terminal, which may be far away."""
