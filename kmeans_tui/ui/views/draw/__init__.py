"""Drawing your own data."""
