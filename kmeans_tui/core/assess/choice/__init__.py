"""Choosing K: the evidence, the decision that it leads to, and the words for it."""
