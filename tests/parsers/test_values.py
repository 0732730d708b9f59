import json
import math
import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from sotabook.parsers.values import Value, read_value, split_values, uses_decimal_comma
from tests.support import SHARED, needs_shared

seeded = settings(derandomize=True, database=None, deadline=None, max_examples=300)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("78", Value(78)),
        (" 0.161\t", Value(0.161)),
        (".486", Value(0.486)),
        ("2.", Value(2)),
        ("+1.5", Value(1.5)),
        ("−0.5", Value(-0.5)),
        ("92.1%", Value(92.1, unit="%")),
        ("９２．１ ％", Value(92.1, unit="%")),
        ("1e-3", Value(0.001)),
        ("1.2 × 10^-3", Value(0.0012)),
        ("1.2×10⁻³", Value(0.0012)),
        ("1,234", Value(1234)),
        ("1,234,567.5", Value(1234567.5)),
        ("1\u202f234", Value(1234)),
        ("0,626", Value(0.626)),
        ("92,1", Value(92.1)),
        ("1.234,5", Value(1234.5)),
        ("34M", Value(34_000_000)),
        ("122.6M", Value(122_600_000)),
        ("4.1M", Value(4_100_000)),
        ("16.5k", Value(16_500)),
        ("49G", Value(49e9)),
        ("540 B", Value(540e9)),
        ("1.5 Billion", Value(1.5e9)),
        ("2T tokens", Value(2e12, unit="tokens")),
        ("12 ms", Value(12, unit="ms")),
        ("1.5s", Value(1.5, unit="s")),
        ("5.9 秒", Value(5.9, unit="秒")),
        ("3 ms/img", Value(3, unit="ms/img")),
        (r"$\color{red}78.8$", Value(78.8)),
        ("16GB", Value(16, unit="GB")),
        ("4.1 GFLOPs", Value(4.1, unit="GFLOPs")),
        ("2.5×", Value(2.5, unit="×")),
        ("$0.50", Value(0.5, unit="$")),
        ("70.3 ± 0.2", Value(70.3, 0.2)),
        ("70.3+/-0.2", Value(70.3, 0.2)),
        ("70.3 (±0.2)", Value(70.3, 0.2)),
        ("70.3 ± 0.2%", Value(70.3, 0.2, "%")),
        ("70.3% ± 0.2", Value(70.3, 0.2, "%")),
        (r"$70.3_{\pm 0.2}$", Value(70.3, 0.2)),
        ("1.2 ± 0.1M", Value(1_200_000, 100_000)),
        ("120ms ± 5%", Value(120, None, "ms")),
        ("**92.1**", Value(92.1)),
        (r"14.46\*", Value(14.46)),
        ("🥇 92.1†", Value(92.1)),
        ("21.4³", Value(21.4)),
        ("21.4 [12]", Value(21.4)),
        ("85.2 (+1.3)", Value(85.2)),
        ("85.2 ↑1.3", Value(85.2)),
        ("~92", Value(92)),
    ],
)
def test_a_spelling_gives_its_exact_number(text, expected):
    assert read_value(text) == expected


@pytest.mark.parametrize("text", ["", " ", "-", "--", "—", "–", "N/A", "n.a.", "Not recorded", "?"])
def test_a_dash_or_its_like_is_no_score(text):
    assert read_value(text) is None


@pytest.mark.parametrize(
    "text",
    [
        *("biLSTM", "T5-3B", "Yes", "None", "nan", "inf", "1_000", "0x1F", "34m", "10³", "10^3"),
        *("85.2/90.1", "85.2 (84.1)", "85-90", "<0.1", "39.9+", "43B?", "2544x6", "0. 8132"),
        *("85 100", "1.2.3", "1.234.567", "1,2,3", "74,178%", "1e999", "1e-999", "5 ± x", "± 1"),
        "9" * 400,
    ],
)
def test_text_and_ambiguous_numbers_get_no_number(text):
    assert read_value(text) == Value(None)


@pytest.mark.parametrize(
    ("column", "verdict", "number"),
    [
        (["0,626", "1,234"], True, 1.234),
        (["12,5 %", "1,234"], True, 1.234),
        (["12.5", "1,234"], False, 1234),
        (["1,234,567", "1,234"], False, 1234),
        (["78", "1,234", "—"], None, 1234),
    ],
)
def test_the_column_settles_what_a_comma_means(column, verdict, number):
    assert uses_decimal_comma(column) is verdict
    assert read_value("1,234", decimal_comma=verdict).number == number


def test_among_decimal_commas_a_point_is_read_only_where_it_is_clear():
    assert read_value("1.234", decimal_comma=True) == Value(None)
    assert read_value("92.1", decimal_comma=True) == Value(92.1)
    assert read_value("1.234.567", decimal_comma=True) == Value(1_234_567)


@pytest.mark.parametrize(
    ("header", "names"),
    [
        ("EM/F1", ["EM", "F1"]),
        ("Exact Match / F1", ["Exact Match", "F1"]),
        ("Test EM/F1", ["Test EM", "Test F1"]),
        ("EM/F1 (dev)", ["EM (dev)", "F1 (dev)"]),
        ("Accuracy (dev/test)", ["Accuracy (dev)", "Accuracy (test)"]),
        ("ROUGE-1/2/L", ["ROUGE-1", "ROUGE-2", "ROUGE-L"]),
        ("R@1/5/10", ["R@1", "R@5", "R@10"]),
        ("MNLI-m/mm", ["MNLI-m", "MNLI-mm"]),
        ("F1/P/R", ["F1", "P", "R"]),
    ],
)
def test_a_header_with_slashes_names_each_value(header, names):
    texts = [f"{n}.5" for n in range(len(names))]
    assert split_values(header, " / ".join(texts)) == list(zip(names, texts, strict=True))


def test_a_missing_part_keeps_its_place():
    assert split_values("EM/F1", "N/A/90.1") == [("EM", "N/A"), ("F1", "90.1")]


@pytest.mark.parametrize(
    ("header", "text"),
    [
        *(("EM/F1", "85.2"), ("EM/F1", "N/A"), ("EM/F1", "1/2/3"), ("EM/F1", "yes/no")),
        *(("F1", "85.2/90.1"), ("tokens/s", "10/20"), ("F1/F1", "1/2")),
    ],
)
def test_values_are_not_split_without_a_name_for_each(header, text):
    assert split_values(header, text) is None


@seeded
@given(st.floats(allow_nan=False, allow_infinity=False))
def test_every_float_reads_back(number):
    assert read_value(repr(number)) == Value(number)


@seeded
@given(st.text("0123456789.,'eE+-−±%$MkB()/*^×³⁻\\{} ", max_size=12), st.sampled_from([None, True]))
def test_any_text_gives_finite_numbers_or_none(text, decimal_comma):
    value = read_value(text, decimal_comma=decimal_comma) or Value(None)
    assert all(n is None or math.isfinite(n) for n in (value.number, value.uncertainty))


@needs_shared
def test_real_spellings_differ_from_their_site_only_where_it_is_wrong():
    lines = (SHARED / "data/pwc/value-spellings.jsonl").read_text("utf-8").splitlines()
    powers = {"K": 3, "M": 6, "G": 9, "B": 9}
    for entry in map(json.loads, lines):
        raw, theirs = entry["raw"].strip(), entry["pwc_number"]
        ours = (read_value(raw) or Value(None)).number
        if suffix := re.fullmatch(r"([0-9.]+) ?([KMGB])", raw):
            assert ours == float(f"{suffix[1]}e{powers[suffix[2]]}"), raw
        elif re.search(r"[A-Za-z/×*]|^-+$|\. ", raw):
            assert ours is None, raw
        else:
            assert ours == pytest.approx(0.626 if raw == "0,626" else theirs), raw
