"""The quick checks of the reader agree with slow and plain ones."""

import re

import polars as pl
from hypothesis import given, settings
from hypothesis import strategies as st

from kmeans_tui.data.read.formats.text_rows import is_well_quoted
from kmeans_tui.data.read.spelling import is_number, readings

QUOTED_CELL = r'(?<![^,\n])"(?:[^"]|"")*+"(?![^,\r\n])'


@settings(max_examples=500)
@given(st.text('""",a\n\r', max_size=10))
def test_quotation_marks_are_judged_as_by_the_grammar(text):
    expected = bool(re.fullmatch(f'(?:[^"]|{QUOTED_CELL})*', text))
    assert is_well_quoted(text.encode(), ",") == expected


def test_a_sign_in_letters_is_a_number_and_a_code_is_not():
    cells = ["USD 5", "R$5", "R＄5", "kr. 5", "zł 5", "Rs5", "C0042", "n 5", "R5", "e5", "USDA5"]
    assert readings(pl.Series(cells))["point"].to_list() == [5.0] * 6 + [None] * 5
    assert [is_number(cell) for cell in cells] == [True] * 6 + [False] * 5
