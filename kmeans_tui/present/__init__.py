"""Results in words, tables and pages, for any interface."""
