"""Judging columns by their values and names: what each is for, and what it calls for."""
