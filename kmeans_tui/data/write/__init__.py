"""From a labelled table to a file, whole or not at all."""
