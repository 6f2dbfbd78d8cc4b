import csv
import gzip
import io
from datetime import date, time

import numpy as np
import openpyxl
import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from kmeans_tui.data import limits
from kmeans_tui.data.read.formats import text_blocks
from kmeans_tui.data.read.load import load_table
from kmeans_tui.settings.reading import Reading
from tests.support import csv_of, table_of

ROWS = [["Ash", 1200.5, -3], ["Elm", 80.25, 14], ["Fir", 5300.0, 9], ["Oak", 7.75, 26]]
ROWS += [["Yew", 640.5, 5], ["Box", 91.0, 35]]
NUMBERS = [[row[1] for row in ROWS], [row[2] for row in ROWS]]


def text(separator=",", cell=str, header="tree,price,age"):
    lines = [separator.join([name, cell(price), str(age)]) for name, price, age in ROWS]
    return "\n".join([header.replace(",", separator)] * bool(header) + lines) + "\n"


def german(value):
    return f"{value:,.2f}".translate(str.maketrans(",.", ".,"))


def numbers(table):
    columns = [column.numbers for column in table.columns if column.kind == "numbers"]
    return [np.delete(each, list(table.totals)).tolist() for each in columns]


def inserted(line, extra, source=None):
    lines = (source or text()).splitlines()
    return "\n".join([*lines[:line], extra, *lines[line:]]) + "\n"


SAME_AS_CLEAN = {
    "semicolons": text(";"),
    "tabs": text("\t"),
    "bars": text("|"),
    "spaces": text(" "),
    "runs of spaces": text("   "),
    "doubled tabs": text("\t").replace("Fir\t", "Fir\t\t"),
    "space after comma": text(", "),
    "windows lines": text().replace("\n", "\r\n"),
    "old mac lines": text().replace("\n", "\r"),
    "no last line end": text().rstrip(),
    "blank lines": text().replace("\n", "\n\n"),
    "comments": "# 5\" of rain, it's wet\n" + inserted(3, "# checked, twice, today") + "# end",
    "title": "Trees of the park\n\n" + text(),
    "details": "Exported,2024-01-05\nRows,6\n\n" + text(),
    "group names": "what,measures,\n" + text(),
    "units": inserted(1, ",(EUR),years"),
    "no units": inserted(1, ",-,-"),
    "totals": text() + "Total,7320.0,86\n",
    "bare totals": text() + ",7320.0,86\n",
    "totals and a note": text() + "\nGrand total,7320.0,86\nSource: the park\n",
    "statistics": text() + "Max,5300.0,35\nMin,7.75,-3\nTotal,7320.0,86\nCount,6,6\n",
    "a wide footnote": text() + "Total,7320.0,86\n\nSource: parks, woods, lanes, 2021\n",
    "many footnotes": text() + "Total,7320.0,86\n\n" + "1. These may well be revised\n" * 14,
    "means and spreads": text() + "Mean,1220,14.33\nStandard deviation,2050,13.9\n",
    "column numbers": inserted(1, "(1),(2),(3)"),
    "a rule": inserted(1, "----,-----,---"),
    "instrument settings": "Model,X2,\nGain,10,10\nOffset,0,0\n\n" + text(),
    "a station's numbers above": "7231,-5.0\n" + text(),
    "swiss prices": text(";").replace("5300.0", "CHF 5300.–"),
    "rounded totals": text() + "Total,7321,\n",
    "weighted means": text() + "Overall,1400,12\n",
    "totals on top": inserted(1, "Total,7320.0,86"),
    "a remark set apart": text() + "\nChecked twice\n",
    "end-of-file mark": text() + "\x1a",
    "decimal commas and spaces": text(" ", lambda value: str(value).replace(".", ",")),
    "lined up with tabs": text("\t\t").replace("5300.0\t", "5300.0").replace("price\t", "price"),
    "accounting": text(",", lambda value: f'" ${value:,.2f} "').replace("-3", " $(3.00)"),
    "other currencies": text(",", lambda value: f"Rs. {value}").replace("14", "14 SEK"),
    "units in cells": text(",", lambda value: f"{value} kg"),
    "flagged values": text("\t").replace("80.25", "80.25 p").replace("\t35", "\t35 be"),
    "spaces and tabs": text(" ").replace("Elm ", "Elm \t ").replace("7.75 ", "7.75\t"),
    "spaces over tabs": text("\t", header="").replace("Ash", "tree price age\nAsh"),
    "commented spaced header": "# made by hand\n# " + text(" "),
    "three header rows": inserted(1, "Kind,Price of one,Age then\n,2023,2022"),
    "padded details": 'Payments,,\nPeriod:,7,\nStart:,"14th May, 2014",\n,,\n' + text(),
    "subtotals": inserted(3, "Tall total,1280.75,11") + "Subtotal,6039.25,75\nSum,7320,86\n",
    "subtotals above": inserted(1, "Total tall,1280.75,11", inserted(3, "Total short,6039.25,75")),
    "subtotals above, a total below": inserted(
        1, "Total tall,1280.75,11", inserted(3, "Total short,6039.25,75")
    )
    + "Total,7320,86\n",
    "the same unit throughout": inserted(1, ",qm,qm"),
    "a total in any language": inserted(1, "Kokku,7320,86"),
    "a total above blank rows": text() + ",7320,86\n" + ",,\n" * 9,
    "comments after cells": text().replace(",14", ",14 # tall, old"),
    "comments after spaces": text(" ").replace(" 14", " 14  # tall and old"),
    "commas in every comment": text(" ")
    .replace("\n", " # tall, old\n")
    .replace("age # tall, old", "age"),
    "degrees": text(",", lambda value: f"{value}°"),
    "units under years": inserted(1, ",2023,2022\n,(EUR),years"),
    "a year above": "2024\n" + text(),
    "trailing separators": text().replace("\n", ",,\n") + ",,,,\n",
    "told separator": "sep=;\n" + text(";"),
    "commented header": "# " + text(),
    "decimal commas": text(";", lambda value: str(value).replace(".", ",")),
    "german thousands": text(";", german),
    "quoted decimal commas": text(",", lambda value: f'"{german(value)}"'),
    "dollars": text(",", lambda value: f'"${value:,.2f}"'),
    "euros": text(";", lambda value: f"{german(value)}\u00a0€"),
    "euros in 1252": text(";", lambda value: f"{german(value)} €").encode("cp1252"),
    "pounds in 1252": text(",", lambda value: f"£{value}").encode("cp1252"),
    "swiss": text(";", lambda value: f"{value:_}".replace("_", "'")),
    "percent": text(",", lambda value: f"{value}%"),
    "brackets": text().replace("-3", "(3)"),
    "true minus": text().replace("-3", "−3"),
    "stray quotes": text().replace("Elm", 'Elm 5"').replace("Oak", 'Oak 7"'),
    "line break in a cell": text().replace("Elm", '"Elm\n# tall, old"'),
    "hash in names": text().replace("Elm", "#2").replace("Oak", "#N/A"),
    "byte-order mark": text().encode("utf-8-sig"),
    "utf-16": text("\t").encode("utf-16"),
    "gzip": gzip.compress(text().encode()),
    "json lines": "".join(f'{{"tree":"{t}","price":{p},"age":{a}}}\n' for t, p, a in ROWS),
}


@pytest.mark.parametrize("form", SAME_AS_CLEAN)
def test_untidy_files_read_as_the_clean_one(form):
    table = table_of(SAME_AS_CLEAN[form])
    assert [column.name for column in table.columns] == ["tree", "price", "age"]
    assert numbers(table) == NUMBERS
    assert pl.concat(table.batches()).height == table.rows == len(ROWS) + len(table.totals)


@pytest.mark.parametrize(
    ("header", "names"),
    [
        ("", ["column_1", "column_2", "column_3"]),
        ("price,age", ["column_1", "price", "age"]),
        (",price,age", ["column_1", "price", "age"]),
        ("x,x,x_2", ["x", "x_3", "x_2"]),
        ("tree,2019,2020", ["tree", "2019", "2020"]),
        ("tree,1990,2015", ["tree", "1990", "2015"]),
        ("#,price,age", ["#", "price", "age"]),
        ("x^2,price,age", ["x^2", "price", "age"]),
    ],
)
def test_headers(header, names):
    table = table_of(text(header=header))
    assert [column.name for column in table.columns] == names
    assert numbers(table) == NUMBERS


@pytest.mark.parametrize(
    ("encoding", "header"),
    [
        ("gbk", "名称,密度,含糖率"),
        ("cp1252", "Bäume,Größe,Höhe"),
        ("cp1251", "город,население,площадь"),
        ("cp1252", "item,año,price (£)"),
        ("cp1250", "nazwa miejscowości,ludność ogółem,długość"),
        ("cp1250", "miasto,ludność,area"),
        ("iso8859-2", "nazwa miejscowości,ludność ogółem,długość"),
        ("cp1252", "tree,Größe,age"),
        ("cp1252", "tree,£,age"),
        ("cp874", "tree,ราคา,age"),
        ("cp949", "지역,인구,면적"),
        ("cp932", "名前,身長,体重"),
    ],
)
def test_legacy_encodings(encoding, header):
    table = table_of(text(header=header).encode(encoding))
    assert [column.name for column in table.columns] == header.split(",")


@pytest.mark.parametrize(
    ("encoding", "name"), [("cp1252", "München"), ("cp1251", "Москва"), ("utf-8", "é")]
)
def test_the_first_letter_that_is_not_ascii_may_stand_far_down(encoding, name):
    content = "town,a\n" + "Springfield by the river,1.5\n" * 50_000 + f"{name},2.5"
    assert table_of(content.encode(encoding)).text("town")[-1] == name


def test_a_stray_zero_byte_says_nothing_about_the_encoding():
    assert table_of(text().replace("Ash", "Ash\0")).plan.encoding == "utf-8"


@pytest.mark.parametrize(
    "cell", ["", "NA", "?", ":", ": c", "#SPILL!", "#DIV/0!", "inf", "-Infinity", "oops", "1.2.3"]
)
@pytest.mark.parametrize("row", [0, 3, 5])
def test_one_bad_cell_is_missing(cell, row):
    table = table_of(text().replace(f",{ROWS[row][1]},", f",{cell},"))
    assert table.rows == len(ROWS)
    assert np.flatnonzero(np.isnan(table.column("price").numbers)).tolist() == [row]
    assert table.column("price").kind == "numbers"


PAIRS = "Elm,2.5\nFir,3.5\nOak,7.25\n"
TRIPLES = "Elm,25,140\nFir,35,90\nOak,72,310\n"


@pytest.mark.parametrize(
    ("content", "names", "rows"),
    [
        ("tree,price\nAsh,oops\n" + PAIRS, "tree price", 4),
        (",age\nZed,unknown\n" + PAIRS, "column_1 age", 4),
        ("n,a,b\nS1,<0.1,<0.5\n" + TRIPLES, "n a b", 4),
        ("n,a,b\nZed,unknown,tbd\n" + TRIPLES, "n a b", 4),
        ("n,a,b\n" + TRIPLES + "Korea (South),,\n", "n a b", 4),
        ("n,a,b\n" + TRIPLES + "United States of America,,\n", "n a b", 4),
        ("n,a,b\n" + TRIPLES + "#1 Auto Parts,5,6\n", "n a b", 4),
        ("n,a,b\n" + TRIPLES + "Max,72,95\n", "n a b", 4),
        ("n,a,b\nZed,err,err\n" + TRIPLES, "n a b", 4),
        ("year,a\n2019,2050\n2020,5\n2021,6\n", "year a", 3),
        ("n,a\nAsh,1\n# 94,2\n0072,3\n0075,5\n", "n a", 4),
        ("x,y\n1,2\n# 9,2\n7,3\n8,5\n", "x y", 3),
        ("n,a,t\nAsh,1,x\n#1 Auto,2\nElm,3,y\nFir,5,z\n", "n a t", 4),
        ("Zed,31,\n" + TRIPLES, "column_1 column_2 column_3", 4),
        ("t,v,v\ns,mV,V\n1,2.5,3\n2,3.5,1\n", "t v v_2", 2),
        (",a,b\nunit,kg,cm\n" + TRIPLES, "unit a b", 3),
        ("Acme, Inc.\ntree,price\n" + PAIRS, "tree price", 3),
        ("Year,2024\ntree,price\n" + PAIRS, "tree price", 3),
        ("country,2019\n" + PAIRS, "country 2019", 3),
        ("store,1,2,3\nA,40,52,47\nB,31,90,12\n", "store 1 2 3", 2),
        ("s,400,410,420\nA,0.4,0.5,0.3\nB,0.1,0.9,0.2\n", "s 400 410 420", 2),
        ("Ann,1,2,3\nBob,3,1,5\nCy,2,2,4\n", "column_1 column_2 column_3 column_4", 3),
        ("1,2,3,4,5\n6,7,8,9,10\n", "column_1 column_2 column_3 column_4 column_5", 2),
        ("a,b\n" + TRIPLES + "Yew,5,\n", "column_1 a b", 4),
        ("a,b,\n" + TRIPLES.replace("\n", ",\n"), "column_1 a b", 3),
        ("leaf size   leaf age\n1.5         20\n2.5         31\n", "leaf size leaf age", 2),
        ("Week,Visits,Orders\nWeek 1,450,120\nWeek 2,470,130\n", "Week Visits Orders", 2),
        ("Store 1,95\nStore 2,47\nStore 3,60\n", "column_1 column_2", 3),
        ("on;x\nJan 1, 2024;73\nJan 2, 2024;15\nJan 3, 2024;6\n", "on x", 3),
        ("s,450,520,630\nA,0.4,0.5,0.3\nB,0.1,0.9,0.2\n", "s 450 520 630", 2),
        ("0,1,2\n12,39,55\n80,14,31\n", "0 1 2", 2),
        (",0\n0,1.5\n1,2.5\n2,7.5\n", "column_1 0", 3),
        ("People by town, age, and sex\nn,2019,2020\n" + TRIPLES, "n 2019 2020", 3),
        (",Men,Men\nn,2019,2020\n" + TRIPLES, "n 2019 2020", 3),
        ("n,a,b\nAsh,2019,2020\n" + TRIPLES, "n a b", 4),
        ("p,x,y\nK,1,1\nL,2,1\nM,4,3\nN,3,3\n", "p x y", 4),
        ("Ann,2000\nBob,3500\nCid,4200\nDee,900\n", "column_1 column_2", 4),
        ("<1960 M1>\n  short  long\n  4.3  6.2\n  4.4  6.1\n  4.7  6.3\n", "short long", 3),
        ("Interest,rates\nshort,long\n4.3,6.2\n4.4,6.1\n", "short long", 2),
        ("Interest,rates\nn,a,b\n" + TRIPLES, "n a b", 3),
        ("Rates of the last year\na b c\n4.3 6.2 1\n4.4 6.1 7\n", "a b c", 2),
        ("time,flux\ns,Jy\n4.3,6.2\n4.4,6.1\n", "time flux", 2),
        ("time,rating\n1945,NA\n1945.25,87\n1945.5,82\n", "time rating", 3),
        ("Ann,1980\nBob,1982\nCid,1984\n", "column_1 column_2", 3),
        ("n,a,b\nAsh,1,2\n\nn,a,b\n" + TRIPLES * 3, "n a b", 11),
        ("n,a,b\nAsh,1,\nZed,err,err\n" + TRIPLES * 3, "n a b", 11),
        ('"",a,b,c\n1,2,3,4\n2,7.5,1.5,2.5\n3,1.5,3.5,2.5\n', "column_1 a b c", 3),
        (",a,b\nAsh,1,\nZed,4/5,1/2\n" + TRIPLES * 3, "column_1 a b", 11),
        ("n,a,b\nAsh,1,2\n\nZed,ND,ND\n" + TRIPLES * 3, "n a b", 11),
        ("North,a,b\nAsh,1,2\n\nSouth,a,b\n" + TRIPLES * 3, "North a b", 11),
        ("Ash,1,2\n\nSouth,a,b\n" + TRIPLES * 3, "column_1 column_2 column_3", 11),
        ("n,202311,202402\n" + TRIPLES, "n 202311 202402", 3),
        ("g,0,0.5,1,2,4,8,24\nA,3,1,4,1,5,9,2\nB,2,6,5,3,5,8,9\n", "g 0 0.5 1 2 4 8 24", 2),
        ("2019\n1.5\n2.5\n", "column_1", 3),
        ("Report,,\n,a,b\n" + TRIPLES, "column_1 a b", 3),
        ("1,F,2,7\n2,F,2.5,7.4\n3,M,2.1,9.5\n", "column_1 column_2 column_3 column_4", 3),
        ("Umsatz;Menge\n1,00 €;0\n2,50 €;4\n", "Umsatz Menge", 2),
    ],
)
def test_rows_at_the_edges_are_told_from_headers_and_notes(content, names, rows):
    table = table_of(content)
    assert (" ".join(column.name for column in table.columns), table.rows) == (names, rows)
    assert len(numbers(table)) >= 1


REPORT = "Reference results for a straight line\n\n" + "It was fitted by least squares.\n" * 50
REPORT += "\nSource      Freedom   Squares   Ratio\nFit         1         42.5      5.4\n\n"


def test_a_table_under_a_long_report_is_read():
    rows = "".join(f"      {i * i}.5     {i}\n" for i in range(9))
    table = table_of(f"{REPORT}Data:  y     x\n{rows}")
    assert ([column.name for column in table.columns], table.rows) == (["y", "x"], 9)


def test_rows_with_a_cell_more_than_the_later_ones_are_no_titles():
    rows = TRIPLES.replace("\n", ", checked\n") + TRIPLES * 3
    with pytest.raises(ValueError, match=r"Line 1 .* 4 cells where the table has 3"):
        table_of(rows)


def test_a_dated_title_is_not_the_table_even_if_that_has_no_numbers():
    table = table_of("Report of May 5, 2024\n\nclass,age,sex\n" + "crew,adult,man\n" * 30)
    assert ([column.name for column in table.columns], table.rows) == (["class", "age", "sex"], 30)


def test_a_header_over_words_needs_no_first_cell():
    table = table_of(",question\nQ1,Why?\nQ2,How?\nQ3,When?\n")
    assert (table.columns[1].name, table.rows) == ("question", 3)


def test_a_long_row_among_words_is_no_header():
    table = table_of("code name\nab Alpha\ncd Beta Minor\n" + "ef Gamma\ngh Delta\n" * 4)
    assert ([column.name for column in table.columns], table.rows) == (["code", "name"], 10)


def test_a_header_with_more_names_than_columns_is_named_as_the_cause():
    content = "Readings\n\nsite day CO2 level\n" + TRIPLES.replace(",", " ")
    with pytest.raises(ValueError, match="header on line 3 has more: give --skip 3 --header no"):
        table_of(content)
    assert table_of(content, skip=3, header="no").rows == 3


def test_one_stray_decimal_comma_does_not_multiply_a_column():
    rows = ["a,b", "1.234,1.111", "2.345,2.222", '"3,5",3.333', "4.567,4.444"]
    a, b = numbers(table_of("\n".join(rows)))
    np.testing.assert_equal([a, b], [[1.234, 2.345, np.nan, 4.567], [1.111, 2.222, 3.333, 4.444]])
    with pytest.raises(ValueError, match="--decimal"):
        table_of("a;b\n1.234;1\n2.345;2\n3,5;3\n4.567;4\n")


def test_an_accounting_dash_is_zero():
    assert numbers(table_of('a,b\n" $5.00 ",1\n" $-   ",2\n'))[0] == [5, 0]


def test_batches_join_up_whatever_is_late_in_the_file(monkeypatch):
    monkeypatch.setattr(text_blocks, "BLOCK_BYTES", 300)
    rows = [f'"a\nb",{i}.5,{i}' for i in range(500)]
    rows[400] += ",,"
    table = table_of("\n".join(["t,x,y", *rows, "c,oops,1"]))
    assert table.column("y").numbers.tolist() == [*range(500), 1]
    assert (table.column("x").kind, table.column("x").unreadable) == ("numbers", 1)
    assert pl.concat(table.batches())["t"].to_list() == ["a\nb"] * 500 + ["c"]


@pytest.mark.parametrize("name", ["Total", "Allen", "Mean Street"])
def test_a_last_row_that_is_no_sum_is_data(name):
    assert table_of(text() + f"{name},15.5,2\n").rows == len(ROWS) + 1


@pytest.mark.parametrize("content", ["unit price\n1.5\n2.5\n", "1.5\n2.5\n", "x\n\n1.5\n2.5"])
def test_one_column(content):
    assert numbers(table_of(content)) == [[1.5, 2.5]]


@pytest.mark.parametrize(
    ("content", "comma", "point"),
    [
        ("a;b\n1,200;1\n3,400;2\n", [1.2, 3.4], [1200, 3400]),
        ("a;b\n1.200;1\n900;2\n", [1200, 900], [1.2, 900]),
        ("a\tb\n1.200\t1\n900\t2\n", [1200, 900], [1.2, 900]),
    ],
)
def test_an_unclear_decimal_mark_asks(content, comma, point):
    with pytest.raises(ValueError, match=r"Column a .*--decimal"):
        table_of(content)
    assert numbers(table_of(content, decimal="comma"))[0] == comma
    assert numbers(table_of(content, decimal="point"))[0] == point


def test_other_columns_settle_the_decimal_mark():
    assert numbers(table_of("a;b\n1.200;0,5\n900;2,25\n"))[0] == [1200, 900]


def test_one_column_of_decimal_commas_asks():
    with pytest.raises(ValueError, match="--decimal comma"):
        table_of("x\n1,5\n2,25\n")
    assert numbers(table_of("x\n1,5\n2,25\n", decimal="comma")) == [[1.5, 2.25]]


def saved(save):
    file = io.BytesIO()
    save(file)
    return file.getvalue()


def workbook():
    book = openpyxl.Workbook()
    book.active.append(["Read me first"])
    for name, rows in ("Trees", ROWS), ("Tiny", [["Ivy", 1.23456789012e-11, 1]] * 2):
        sheet = book.create_sheet(name)
        for row in [["Park survey"], [], ["tree", "price", "age"], *rows]:
            sheet.append(row)
    return saved(book.save)


def sheets(hidden=(), **rows_by_name):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in rows_by_name.items():
        sheet = book.create_sheet(name)
        sheet.sheet_state = "hidden" if name in hidden else "visible"
        for row in rows:
            sheet.append(row)
    return saved(book.save)


def test_true_numbers_in_a_sheet_have_no_decimal_mark():
    rows = [["a", "b"], [1.234, "0,5"], [2.345, "1.200"], ["3,5", "2,25"], [4.5, 1.125]]
    assert numbers(table_of(sheets(data=rows))) == [
        [1.234, 2.345, 3.5, 4.5],
        [0.5, 1200, 2.25, 1.125],
    ]


def test_the_first_visible_sheet_with_a_table_is_read():
    short, long = [["a", "b"], [1, 5], [7, 2], [4, 4]], [["c"], *([i / 2] for i in range(40))]
    book = sheets(
        ["old"], cover=[[i, "A table"] for i in range(1, 9)], old=long, short=short, long=long
    )
    assert numbers(table_of(book)) == [[1, 7, 4], [5, 2, 4]]


def test_only_one_column_of_a_sheet_is_a_row_counter():
    counts = [[i] * 5 for i in range(9)]
    assert table_of(sheets(counts=counts, other=[[1, 5], [7, 2], [4, 4]])).plan.sheet == "counts"


def test_dates_and_times_in_a_sheet_come_as_shown():
    rows = [["on", "at", "x"], *([date(2024, 1, i), time(8, i), i / 4] for i in (1, 2))]
    assert next(table_of(sheets(data=rows)).batches()).row(0) == ("2024-01-01", "08:01:00", "0.25")


@pytest.mark.parametrize("cell", ['"x"', "true", "[1]", '{"z": 1}', "1e999"])
def test_one_bad_json_cell_is_missing(cell):
    table = table_of("".join(f'{{"a": {each}}}\n' for each in (1.5, cell, 2)))
    np.testing.assert_equal(numbers(table), [[1.5, np.nan, 2]])


def test_json_as_python_writes_it():
    table = table_of('{"a": NaN, "t": "NaN"}\r{"a": 2.5, "t": "x"}\r{"a": -Infinity, "t": "y"}')
    assert np.isnan(table.column("a").numbers).tolist() == [True, False, True]
    assert pl.concat(table.batches())["t"].to_list() == ["NaN", "x", "y"]


def test_binary_formats():
    frame = pl.DataFrame(ROWS, ["tree", "price", "age"], orient="row")
    assert numbers(table_of(saved(frame.write_parquet), "t[1].parquet")) == NUMBERS
    assert numbers(table_of(saved(lambda file: np.save(file, np.array(NUMBERS).T)))) == NUMBERS
    assert numbers(table_of(workbook())) == NUMBERS
    assert numbers(table_of(workbook(), sheet="tiny"))[0] == [1.23456789012e-11] * 2
    with pytest.raises(ValueError, match="Did you mean Trees"):
        table_of(workbook(), sheet="tree")


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "empty"),
        ("a,b\n", "no rows"),
        (inserted(3, "Gum, red,1,2"), "Line 4 .* 4 cells"),
        (inserted(3, "Gum      2", text("   ")), "Line 4 .* blank cell"),
        (inserted(3, '"Gum,1,2'), "Line 4 .* never closed"),
        (gzip.compress(text().encode())[:-9], "damaged gzip"),
        (np.arange(1, 400, dtype="<i4").tobytes(), "not a table in a known format"),
        (b"PK\x03\x04 broken", "workbook"),
        (saved(lambda file: np.savez(file, [1], [2])), "zip archive"),
        ('{"a": 1}\n\n{"a": 2,}\n', "Line 3 .* JSON"),
        (saved(lambda file: np.save(file, np.array([{}]))), "array"),
        (",".join(["1"] * 10_001), "limit is 10,000"),
    ],
    ids=lambda value: value if isinstance(value, str) and len(value) < 24 else "",
)
def test_clear_refusals(content, cause):
    with pytest.raises(ValueError, match=cause):
        table_of(content)


@pytest.mark.parametrize("pack", [bytes, gzip.compress])
def test_too_large_for_the_memory(monkeypatch, pack):
    monkeypatch.setattr(limits, "available_memory", lambda: 30_000_000)
    with pytest.raises(ValueError, match=r"too large.* 30 MB is available"):
        table_of(pack(b"1,2\n" * 3_000_000))


@st.composite
def written_tables(draw):
    """A table's numbers, and its bytes in a random dialect."""
    rng = np.random.default_rng(draw(st.integers(0, 1 << 30)))
    values = rng.normal(0, 10 ** rng.integers(5), (rng.integers(3, 30), rng.integers(2, 6))).round(
        2
    )
    separator = draw(st.sampled_from(",;\t| "))
    spell = draw(
        st.sampled_from([str, german, "{:,.2f}".format, "{:.6e}".format, "${:.2f}".format])
    )
    rows = [[spell(value) for value in row] for row in values.tolist()]
    header = [f"mass{i}" for i in range(values.shape[1])]
    if draw(st.booleans()):
        labels = rng.choice(["red", "dark, blue", 'a "tall" one', "x;y"], len(rows)).tolist()
        rows, header = (
            [[*pair[0], pair[1]] for pair in zip(rows, labels, strict=True)],
            [*header, "kind"],
        )
    file = io.StringIO()
    ending = draw(st.sampled_from(["\n", "\r\n", "\r"]))
    file.write(draw(st.sampled_from(["", "# a comment\n", "Survey\n\n"])).replace("\n", ending))
    quoting = draw(st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]))
    writer = csv.writer(file, delimiter=separator, lineterminator=ending, quoting=quoting)
    writer.writerows([header] * draw(st.booleans()) + rows)
    return values, file.getvalue().encode(draw(st.sampled_from(["utf-8", "utf-8-sig", "utf-16"])))


@settings(max_examples=200)
@given(written_tables())
def test_any_dialect_reads_back_equal(written):
    values, content = written
    np.testing.assert_allclose(numbers(table_of(content)), values.T, rtol=1e-6)


@pytest.mark.parametrize(
    ("rows", "totals"),
    [
        (["All at Sea,1200.5,9", "Total Wine,7.5,44", "Ivy,3,4"], ()),
        (["std,5300.0,35", "std,5300.0,35", "std,1,2"], ()),
        (["Summer oak,46715,100", "Ivy,46715,100"], ()),
        (["Total,7320.0,86"], (6,)),
        (["Ivy,3.5,40", "Total Wine,3.5,40"], ()),
        (["Tree total,7320.0,86", "Ivy,3.5,40", "Ivy total,3.5,40", "Mean,1046.2,18"], (6, 8, 9)),
    ],
)
def test_a_total_stays_in_the_table_and_is_named(rows, totals):
    content = text() + "\n".join(rows)
    table = table_of(content)
    assert (table.rows, table.totals) == (len(ROWS) + len(rows), totals)
    assert all(table.take([row])[0][0] in table.notes[0] for row in totals)
    assert table_of(content, totals="data").totals == ()


def test_subtotals_without_a_label_are_known_by_their_sums():
    lines = ["place,a,b,c"]
    for region, towns in enumerate(np.random.default_rng(0).integers(500, 9000, (4, 5, 3))):
        rows = [(f"region {region}", towns.sum(axis=0)), *(("town", each) for each in towns)]
        lines += [",".join([name, *map(str, values)]) for name, values in rows]
    table = table_of("\n".join(lines))
    assert table.totals == (0, 6, 12, 18)
    assert "region 3" in table.notes[0]


def test_a_subtotal_may_have_one_number_in_each_column():
    content = "n,a,b\nA,3,1\nB,3,5\nSubtotal,6,6\nC,4,0\nD,0,4\nSubtotal,4,4\nE,1,2\nF,2,2\nG,1,1"
    assert table_of(content).totals == (2, 5)


@pytest.mark.parametrize("most", [2, 6, 100, 5000])
@pytest.mark.parametrize("columns", [1, 2, 3, 8])
def test_no_row_of_chance_numbers_is_a_total(most, columns):
    values = np.random.default_rng(most).integers(most, size=(2000, columns))
    assert table_of(csv_of(values)).totals == ()


def test_rows_that_count_upwards_are_no_totals():
    ones = np.ones((100, 7), int)
    assert table_of(csv_of(np.vstack([ones, np.arange(1, 50).reshape(7, 7), ones]))).totals == ()


def test_copies_of_a_column_are_no_evidence_of_a_total():
    assert table_of(csv_of(np.tile([[0], [0], [1], [2], [3], [4], [9], [5]], 10))).totals == ()


def test_the_columns_of_an_export_make_no_total():
    rows = [f"{x},0,{distance}" for x, distance in enumerate([0.1234, 0.2345, 0.3456, 0.4567, 0.5])]
    content = "\n".join(["x,cluster,distance_to_center", *rows, "7,0,1.6602"])
    assert table_of(content.replace("distance_to_center", "y")).totals == (5,)
    assert table_of(content).totals == ()


def test_names_from_two_header_rows_are_joined_where_one_is_not_enough():
    table = table_of(",Men,,Women,\ntown,2019,2020,2019,2020\nA,1,2,3,5\nB,4,9,2,7\n")
    names = [column.name for column in table.columns]
    assert names == ["town", "Men 2019", "Men 2020", "Women 2019", "Women 2020"]


def test_rows_of_a_header_may_hold_line_breaks():
    table = table_of('id,q1,q2\nWho,"Why?\n\nSay","How?\nSay"\n{0},{1},{2}\n' + TRIPLES)
    assert ([each.name for each in table.columns], table.rows) == (["id", "q1", "q2"], 3)


def test_a_line_with_the_tables_cells_is_a_row_even_after_a_hash():
    table = table_of("n,a,b\n" + TRIPLES + "#1 Auto,,\n# 9 Cafe,3,4\n# a remark\n")
    assert table.text("n").to_list()[3:] == ["#1 Auto", "# 9 Cafe"]
    assert table.notes == ("Skipped 1 comment line.",)


def test_the_plan_is_complete_and_each_field_can_be_overruled():
    content = ("Bäume\n\n" + inserted(1, ";(EUR);years", text(";", german))).encode("cp1252")
    plan = table_of(content).plan
    assert plan == Reading(None, "cp1252", ";", 2, "2", "comma", "auto")
    assert numbers(load_table("table.csv", plan)) == NUMBERS
    assert table_of(content, header="3").rows == len(ROWS) - 1
    assert table_of(content, skip=6, header="no").rows == len(ROWS) - 2


@pytest.mark.parametrize("form", ["line break in a cell", "blank lines", "comments", "spaces"])
def test_any_rows_can_be_taken(monkeypatch, form):
    monkeypatch.setattr(text_blocks, "BLOCK_BYTES", 30)
    table = table_of(SAME_AS_CLEAN[form])
    rows = [list(row) for row in pl.concat(table.batches()).iter_rows()]
    assert table.take([5, 0, 1, 5, 3]) == [rows[i] for i in (5, 0, 1, 5, 3)]


def test_a_wide_table_reads_like_a_narrow_one():
    values = np.random.default_rng(0).normal(size=(4, 1200)).round(2)
    values[2, -1] = np.nan
    table = table_of(csv_of(values).replace("nan", ""))
    np.testing.assert_equal(numbers(table), values.T.tolist())
    assert table.take([2])[0][-2:] == [str(values[2, -2]), ""]


@pytest.mark.parametrize(
    ("usual", "stray"), [("${}", "¥700"), ("{} €", "700 kr"), ("{}%", "0.7"), ("0.{}", "70%")]
)
def test_a_number_in_another_unit_is_not_taken_at_face_value(usual, stray):
    cells = [stray, *(usual.format(value) for value in range(11, 20))]
    column = table_of("name,a\n" + "".join(f"x,{cell}\n" for cell in cells)).columns[1]
    assert np.isnan(column.numbers).tolist() == [True] + [False] * 9
    assert column.unreadable == 1


@pytest.mark.parametrize("cells", [["$5", "7", "USD 9", "0.5"], ["5%", "7", "9%", "0.5%"]])
def test_a_sign_may_be_left_off_or_spelled_out(cells):
    table = table_of("name,a\n" + "".join(f"x,{cell}\n" for cell in cells))
    assert numbers(table) == [[5, 7, 9, 0.5]]


def test_a_total_may_count_rows_that_were_filtered_out():
    assert table_of(text() + "Total,9999.5,140\n").totals == (6,)
    assert table_of(text() + "Total,15.5,50\n").totals == ()
