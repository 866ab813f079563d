"""Target IDs, the processor table and matching."""
