"""From a table to the space that is clustered: which columns, which rows, and how."""
