"""A page's text, as every format module receives it."""

from dataclasses import dataclass

from sotabook.records import ParseOptions


@dataclass(frozen=True, slots=True)
class Document:
    text: str  # decoded; every line ends in \n, and line numbers are the file's
    url: str  # a web URL, or `file:` and a path
    is_html: bool
    options: ParseOptions

    @property
    def file_name(self) -> str:
        """The last part of the address, in lower case."""
        path = self.url.partition("#")[0].partition("?")[0].removeprefix("file:")
        return path.rpartition("/")[2].lower()

    @property
    def is_llms_txt(self) -> bool:
        name = self.file_name
        return not self.is_html and name.startswith("llms") and name.endswith(".txt")
