import re
from pathlib import Path

import openpyxl

from tests.support import blobs, columns_csv, customers, write

NAMES = "Young,Big spenders,Retired"


def report(cli, *options):
    cli("fit", "table.csv", "-k", 3, "--k-range", "1..4", "--report", "r.html", "--force", *options)
    return Path("r.html").read_text(encoding="utf-8")


def test_the_workbook_has_its_rows_first_and_then_what_was_found(cli):
    write(customers())
    found = cli("fit", "table.csv", "-k", 3, "--names", NAMES, "-o", "out.xlsx", "--json").json
    book = openpyxl.load_workbook("out.xlsx")
    rows, summary, profile, method = book.worksheets
    assert book.sheetnames[1:] == ["Summary", "Profile", "Method"]
    assert rows.max_row == 601 and rows.freeze_panes == "A2" and rows.auto_filter.ref
    assert [row[1:3] for row in summary.values][1:] == list(
        zip(found["names"], found["sizes"], strict=True)
    )
    assert next(profile.values)[-3:] == ("Young", "Big spenders", "Retired")
    assert ("churn", "Yes (%)") in {(row[0], row[3]) for row in profile.values}
    assert list(method.values)[-1][1].startswith("kmeans-tui fit table.csv -k 3")


def test_the_report_opens_with_the_segments_and_uses_their_names(cli):
    write(customers())
    page = report(cli, "--names", NAMES)
    opening = page[page.index("<body>") : page.index("<h2>")]
    assert all(
        part in opening for part in ("Big spenders", "churn = Yes", "% of spend", "How sure")
    )
    assert "Cluster 1" not in page and page.count('class="profile"') >= 3
    assert not re.search("http|src=|<script", page)


def test_of_single_rows_the_report_shows_only_names_and_features(cli):
    a, b = blobs(90, 2, 3).T
    names, secrets = ([f"{word} {i}" for i in range(90)] for word in ("Shop", "secret"))
    a[4] = 1e5
    write(columns_csv(name=names, note=secrets, a=a, b=b))
    assert "Shop 4" in report(cli) and "secret" not in report(cli)
    assert not re.search("Shop|secret", report(cli, "--id", "none"))


def test_users_text_stays_text_in_the_report_and_the_sheets(cli):
    a, b = blobs(90, 2, 3).T
    columns = {"<script>a</script>": a, "=b&c": b, "{{ 7*7 }}": ["<u>\x1b", "=1+1", "x"] * 30}
    write(columns_csv(name=[f"=cmd|<i>{i}" for i in range(90)], **columns))
    page = report(cli, "--names", "<b>x,=y,z", "-o", "out.xlsx")
    assert not any(raw in page for raw in ("<script", "<i>", "<b>", "<u>", "\x1b"))
    assert "&lt;script&gt;" in page and "{{ 7*7 }}" in page
    cells = [cell for sheet in openpyxl.load_workbook("out.xlsx") for row in sheet for cell in row]
    assert "=y" in [cell.value for cell in cells] and "f" not in {cell.data_type for cell in cells}
