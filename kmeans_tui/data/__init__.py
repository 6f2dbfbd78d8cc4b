"""From files to features, and from results to files."""
