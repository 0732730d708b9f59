"""A snapshot in other formats: one module a format, joined by `formats.export`."""
