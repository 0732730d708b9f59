"""A snapshot as static HTML. `writing.write_report` is the way in."""
