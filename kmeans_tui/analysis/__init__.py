"""What users ask for, written once for every interface: cluster, choose K, describe, predict."""
