from tests.pilot import running
from tests.support import write

REPORT = (
    "Trees of the park\n\ntree,price,age\nAsh,12.5,3\nElm,80.25,14\nFir,53,9\nTotal,145.75,26\n"
)


async def test_the_preview_marks_each_line_and_follows_the_fields():
    async with running(write(REPORT)) as app:
        await app.press("R")
        for line in "1 skipped Trees of the park", "3 header  tree", "4 data    Ash", "7 total ":
            assert line in app.text
        await app.click(("#totals", 0, 0))
        await app.press(*"data")
        assert "7 data    Total" in app.text
        await app.press("enter")
        assert app.state.opened.table.totals == ()
        assert app.state.opened.reading.totals == "data"


async def test_an_ambiguous_file_is_settled_without_an_option_being_named():
    async with running(write("a;b\n1,200;1\n3,400;2\n5,600;9\n")) as app:
        assert "Press R" in app.state.notice and "--" not in app.state.notice
        await app.press("R")
        assert "could hold thousands" in app.text and "--" not in app.text
        await app.press(*"comma", "enter")
        assert app.state.opened.table.column("a").numbers.tolist() == [1.2, 3.4, 5.6]
