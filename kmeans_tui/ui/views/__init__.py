"""One folder for each view, with its state, commands, hints, help and styles."""
