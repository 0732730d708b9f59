"""Mutations that keep a page recognisable, so that they reach past the format sniffing."""

import ast
import json
import random
import re
from collections.abc import Callable

from fuzz import ROOT

_HOSTILE = (
    *("", " ", "\t", "\n", "\n\n", "\r", "\0", "\x0b", "\x1c", "\x85", "\u2028", "\ufeff", "\xa0"),
    *("İ", "ß", "ſ", "ǅ", "ﷺ", "٣", "²", "①", "½", "😀", "＃", "\u0301", "\u202e", "±", "↑", "↓"),
    *("0", "-0", "-1", "1e308", "1e999", "1e-999", "1.7e308T", "1e99999999999999999999", "1,5"),
    *("9" * 19, "9" * 20, "9" * 400, "NaN", "-Infinity", "0000-00-00", "9999-12-31T23:59:59-23:59"),
    *("null", "true", "[]", "{}", '""', '{"":{}}', '[[1],{"a":null}]', '"\\ud800"', "\\udc00"),
    *("\\u0000", '"$5"', '"$5:props:results"', '"$6:0"', '"$$"', "\n6:T3,abc", "\n6:[{}]\n"),
    *("\\", "|", "\\|", "| --- ", "`", "```\n", "**", "$", "[", "](", "](<", ">)", "[^1]", "# "),
    *("[a](http://[)", "//[", "http://a:b/", "../", "%", "%ff", "%00", "%2F", "?page=0", "#", "/"),
    *("&#0;", "&#xd800;", "&#x110000;", "&#10;", "&amp;", "<!--", "-->", "<br>", "<sup>", "<a>"),
    *("<table>", "</table>", "<tr>", "<td>", "<th>", "<thead>", "<caption>", "<h2>", "<script>"),
    *("<td colspan=0>", "<th colspan=3>", "<td rowspan=2>", "<td rowspan=0 colspan=99999999999>"),
    *('<meta charset="utf-16">', '<meta charset="big5">', '<base href="//[">', "---\na: b\n---\n"),
)
# From small to large: what one mutation replaces, copies or drops.
_UNITS = [
    re.compile(pattern)
    for pattern in (
        rb"[0-9][0-9.]*",
        rb"\w+",
        rb'(?<=\| )[^|\n]*(?= \|)|(?<=>)[^<\n]+|(?<=")[^"\\\n]+',
        rb'\\?"[^"\n]*"|\{[^{}]*\}|\[[^\[\]]*\]|\([^()]*\)|<[^<>]*>',
        rb'\\?"\w+\\?": ?(?:\{[^{}]*\}|\[[^\[\]]*\]|[^,]*),|\|[^|\n]*|<t[dh].*?</t[dh]>',
        rb".*\n",
        rb"(?s)\n#.*?(?=\n#)|<tr.*?</tr>|\{[^{}]*(?:\{[^{}]*\}[^{}]*)*\},",
    )
]


def dictionary(modules: tuple[str, ...]) -> list[str]:
    """The short strings in the parsers' source, and the words in their long ones."""
    words: set[str] = set()
    for path in (path for glob in modules for path in (ROOT / "sotabook/parsers").glob(glob)):
        tree = ast.parse(path.read_text())
        docstrings = {node.value for node in ast.walk(tree) if isinstance(node, ast.Expr)}
        for node in set(ast.walk(tree)) - docstrings:
            if isinstance(node, ast.Constant) and isinstance(text := node.value, str):
                words.update([text] if len(text) < 40 else (), re.findall(r"\w+|[^ -~]", text))
    return sorted(words)


class Mutator:
    """A custom mutator for libFuzzer; `flip` is libFuzzer's own."""

    def __init__(self, words: list[str], flip: Callable[[bytes, int], bytes]) -> None:
        self._words = words
        self._flip = flip

    def __call__(self, data: bytes, longest: int, seed: int) -> bytes:
        dice = random.Random(seed)
        units = list(dice.choice(_UNITS).finditer(data))
        if not units or dice.random() < 0.2:
            return self._flip(data, longest)
        unit = dice.choice(units)
        old, other, word = unit[0], dice.choice(units)[0], self._word(dice)
        cut = dice.randint(0, len(old))
        choices = (word, word, old[:cut] + word + old[cut:], old + word, other, old + other, b"")
        new = old * dice.choice((2, 3, 20)) if dice.random() < 0.1 else dice.choice(choices)
        if dice.random() < 0.15:  # a name often has to agree with itself across a page
            return data.replace(old, new)[:longest]
        return (data[: unit.start()] + new + data[unit.end() :])[:longest]

    def _word(self, dice: random.Random) -> bytes:
        word = dice.choice(dice.choice((_HOSTILE, self._words)))
        if dice.random() < 0.2:  # as it would stand inside a JSON string
            word = json.dumps(word)[1:-1]
        return word.encode(errors="surrogatepass")
