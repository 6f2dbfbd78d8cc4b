"""From batches of cells to a table, as the plan says."""
