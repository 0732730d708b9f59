import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from sotabook.parsers.configs import config_entries, dump_config, read_config


def test_keys_keep_their_order_and_numbers_their_digits():
    text = '{ "z": 0.10, "a": [1e-400, 12345678901234567890123], "\\u00e9": "a  b" }'
    assert read_config(text, 64) == '{"z":0.10,"a":[1e-400,12345678901234567890123],"é":"a  b"}'


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ('{"a": 1', "not JSON"),
        ("[1]", "not a JSON object"),
        ('{"a": NaN}', "NaN"),
        ('{"a": -Infinity}', "Infinity"),
        ('{"a": 1e999}', "too large"),
        ('{"a": ' + "9" * 5000 + "}", "too large"),
        ('{"a": {"b": 1, "b": true}}', "'b' has two values"),
        ('{"a": "\\ud800"}', "surrogate"),
        ('{"a":' * 100_000, "deeper than 64"),
    ],
    ids=lambda text: text[:30],
)
def test_what_a_reader_would_change_is_refused_with_the_reason(text, reason):
    with pytest.raises(ValueError, match=reason):
        read_config(text, 64)


def test_the_depth_limit_counts_levels_and_not_brackets_in_strings():
    assert read_config('{"a":["[[[\\"{{"]}', 2) == '{"a":["[[[\\"{{"]}'
    with pytest.raises(ValueError, match="deeper than 2"):
        read_config('{"a":[[]]}', 2)


def test_a_high_depth_limit_cannot_overflow_the_stack():
    with pytest.raises(ValueError, match="too deeply"):
        read_config('{"a":' * 100_000 + "1" + "}" * 100_000, 10**6)


def test_an_empty_mapping_is_no_configuration():
    assert dump_config({}) is None
    assert dump_config({"Shots": 5, "é": "x"}) == '{"Shots":5,"é":"x"}'


@pytest.mark.parametrize(
    ("value", "expected"),
    [
        ("20%", ("20%", 20, "%")),
        ("7B", ("7B", 7e9, None)),
        ("10,000", ("10,000", 10_000, None)),
        (224, ("224", 224, None)),
        (0.7, ("0.7", 0.7, None)),
        (True, ("true", None, None)),
        ([1, 2], ("[1,2]", None, None)),
        *((text, (text, None, None)) for text in ("ViT-B/16", "4 × 3", "1,2", "None", "NA")),
        *((missing, (None, None, None)) for missing in ("-", "Not recorded", "", None)),
    ],
)
def test_each_key_gives_its_text_number_and_unit(value, expected):
    entries = config_entries(dump_config({"Label Percentage": value}))
    assert entries == (("Label Percentage", "label_percentage", *expected),)


scalars = st.none() | st.booleans() | st.integers() | st.floats(-1e300, 1e300) | st.text()


@settings(derandomize=True, database=None, deadline=None)
@given(st.dictionaries(st.text(), scalars | st.lists(scalars, max_size=3), max_size=4))
def test_any_object_survives_with_one_entry_a_key(config):
    compact = read_config(json.dumps(config, indent=1), 64)
    assert json.loads(compact) == config
    assert [entry[0] for entry in config_entries(compact)] == list(config)
