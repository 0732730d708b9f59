"""Joins the stages: from a URL or a file, through the archive, to a snapshot."""
