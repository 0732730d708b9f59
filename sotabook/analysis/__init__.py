"""Reading a snapshot: queries, comparisons and the report."""
