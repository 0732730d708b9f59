"""A snapshot in other formats. Each format has a module with `write(reader, target)`."""
