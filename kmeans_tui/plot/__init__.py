"""Arrays in, terminal cells out."""
