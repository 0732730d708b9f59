"""The SQLite archive: raw bodies, the fetch log, the queue and the changes."""
