"""One module for each view. A view draws the state; it does not hold it."""
