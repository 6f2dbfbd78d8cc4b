"""The mathematics, in NumPy. Nothing here knows about files or screens."""
