"""Looking for a better clustering than the one that Lloyd stopped at."""
