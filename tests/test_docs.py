import re
import shlex

import pytest

from kmeans_tui.cli.arguments import COMMANDS, parse_arguments, parser_for, settings_from
from tests.pilot import running
from tests.support import ROOT

PAGES = [ROOT / "README.md", ROOT / "datasets/README.md", *sorted((ROOT / "docs").glob("*.md"))]


def page(name):
    return (ROOT / "docs" / name).read_text(encoding="utf-8")


async def test_the_documented_keys_are_the_real_ones():
    rows = re.findall(r"^\| (`.*`) \| (.*) \|$", page("app.md").partition("## Terminals")[0], re.M)
    documented = {(key, title) for keys, title in rows for key in keys.replace("`", "").split()}
    async with running("sixteen-points") as app:
        real = {(key, each.title) for each in app.every_command for key in each.shown.split()}
    assert documented == real


def test_the_documented_options_are_the_real_ones():
    pattern = r"(?<![\w-])--[a-z][a-z-]*"
    helps = " ".join(parser_for(command).format_help() for command in (None, *COMMANDS))
    assert set(re.findall(pattern, page("commands.md"))) == set(re.findall(pattern, helps))


@pytest.mark.parametrize("path", PAGES, ids=lambda path: str(path.relative_to(ROOT)))
def test_commands_work_and_links_lead_somewhere(cli, path):
    text = path.read_text(encoding="utf-8")
    for line in re.findall(r"^kmeans-tui (.*)$", text.replace("customers.csv", "iris"), re.M):
        words = shlex.split(line, comments=True)
        if words[0] in COMMANDS:
            cli(*words)
        else:
            settings_from(parse_arguments(words))
    for target in re.findall(r"\]\(([^)#]+)", text):
        assert (path.parent / target).exists(), target
    for target in re.findall(r"(?:`|^)make (\w+)", text, re.M):
        assert f"\n{target}:" in (ROOT / "Makefile").read_text()


def test_the_python_example_runs(capsys):
    exec(re.search(r"```python\n(.*?)```", page("commands.md"), re.S)[1], {})
    assert "3 1.5" in capsys.readouterr().out
