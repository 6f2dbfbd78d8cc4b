import os
from pathlib import Path

import openpyxl
import pytest

from kmeans_tui.data.read.load import load_table
from kmeans_tui.settings.reading import Reading
from tests.data.samples import FORMATS, TREES, as_workbook
from tests.support import write

PLAIN = "a,b\n1.5,2\n2.5,9\n8.5,4\n9.5,7\n"


def refused(cli, name, *words):
    before = Path(name).read_bytes()
    assert "is the input" in cli("fit", name, "-k", 2, "--force", *words, status=2).err
    assert Path(name).read_bytes() == before


@pytest.mark.parametrize("option", ["--report", "--save-model"])
def test_only_the_table_may_replace_the_input_under_any_name(cli, option):
    os.symlink(write(PLAIN), "link.csv")
    refused(cli, "table.csv", option, "table.csv")
    refused(cli, "table.csv", option, "link.csv")


def test_a_workbook_keeps_its_other_sheets(cli):
    book = openpyxl.Workbook()
    for row in ["a", "b"], [1.5, 2], [2.5, 9], [8.5, 4]:
        book.active.append(row)
    book.create_sheet("notes").append(["precious"])
    book.save("book.xlsx")
    refused(cli, "book.xlsx", "-o", "book.xlsx")


def test_a_title_is_not_lost(cli):
    refused(cli, write("Trees of the park\n\n" + PLAIN), "-o", "table.csv")


def test_a_plain_table_gains_our_columns(cli):
    cli("fit", write(PLAIN), "-k", 2, "-o", "table.csv", "--force")
    assert Path("table.csv").read_text().startswith("a,b,cluster,distance_to_center\n1.5,2,")


@pytest.mark.parametrize("form", ["xlsx", "parquet"])
def test_a_bare_typed_file_gains_our_columns(cli, form):
    name = write(FORMATS[form](TREES), f"trees.{form}")
    cli("fit", name, "-k", 2, "-o", name, "--force")
    assert [each.name for each in load_table(name, Reading()).columns][2:4] == ["age", "cluster"]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("book.xlsx", as_workbook([["a", "b"], [1.5, 2], [2.5, 9], [8.5, "=B2"]])),
        ("table.csv", PLAIN + "# checked twice\n"),
        ("table.csv", FORMATS["parquet"](TREES)),
    ],
    ids=["a formula", "a comment", "types"],
)
def test_nothing_else_that_the_file_holds_is_lost(cli, name, content):
    refused(cli, write(content, name), "-o", name)


def test_a_guessed_encoding_is_not_written_over_until_it_is_confirmed(cli):
    content = "name,a\nMüller,1.5\nSöhne,2.5\nÄpfel,8.5\nGröße,9.5\n".encode("cp1252")
    refused(cli, write(content), "-o", "table.csv")
    cli("fit", "table.csv", "-k", 2, "-o", "table.csv", "--force", "--encoding", "cp1252")
    assert "Müller" in Path("table.csv").read_text(encoding="utf-8")
