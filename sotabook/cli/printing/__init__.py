"""Answers on standard output, with scraped text kept harmless."""

from sotabook.cli.printing.rows import print_lines, print_notes, print_rows

__all__ = ["print_lines", "print_notes", "print_rows"]
