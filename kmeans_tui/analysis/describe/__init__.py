"""Who is in each cluster, and what sets it apart, in the file's own terms."""
