"""A SOTA2 benchmark page in Markdown. docs/sota2.md describes the format."""

from sotabook.parsers.sota2_markdown.board import read

__all__ = ["read"]
