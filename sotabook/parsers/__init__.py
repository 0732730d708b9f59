"""Pure readers: bytes and a URL in, records and issues out."""
