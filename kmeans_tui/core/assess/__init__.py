"""Judging clusterings: scores, stability, lineage, projections and the evidence for K."""
