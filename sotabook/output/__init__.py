"""Table schemas, the Parquet writer, snapshots, changes and exports."""
