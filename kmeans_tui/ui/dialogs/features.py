"""Choosing the features and the rows, with each column's shape and what is done with it."""

from collections.abc import Callable
from dataclasses import replace
from typing import ClassVar

from rich.text import Text
from textual import work
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal
from textual.widgets import Label, OptionList, Static

from kmeans_tui.analysis.columns import Glance, glance_at
from kmeans_tui.data.features.judging.choice import columns_named
from kmeans_tui.data.features.rows import check_condition
from kmeans_tui.engine import compute
from kmeans_tui.errors import InputError
from kmeans_tui.plot.look import Look
from kmeans_tui.plot.profiles import bars_of
from kmeans_tui.plot.tables import plain
from kmeans_tui.settings.clustering import GAP_POLICIES, TREATMENTS, Settings, Treatment
from kmeans_tui.settings.command import as_text
from kmeans_tui.text import printable, shortened
from kmeans_tui.ui.dialogs.dialog import Dialog
from kmeans_tui.ui.state.opened import Opened
from kmeans_tui.ui.widgets.field import Field
from kmeans_tui.ui.wording import in_the_app

BINS = 10
# Lower than a line, so that the histograms of neighbouring columns do not touch.
TALLEST = 0.75
NAME_WIDTH = 20
WORDS_WIDTH = 17
# Columns are summed up as they come into view, since there may be thousands.
GLANCED_AHEAD = 60
GAPS = {
    "nearest": "placed by the features that they have",
    "drop": "left out",
    "median": "filled in with the median",
}
FIELDS = {
    "features": ("Pick by name", "names or patterns, as in age, Q2_*"),
    "where": ("Only rows where", "age >= 18 AND region = 'North'"),
    "na": ("Also missing", "-1, 99; or none to trust every number"),
}


class FeaturesDialog(Dialog):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("down,j", "in_list_move(1)", priority=True),
        Binding("up,k", "in_list_move(-1)", priority=True),
        Binding("space", "in_list_toggle", priority=True),
        Binding("a", "in_list_toggle_all", priority=True),
        Binding("t", "in_list_treat", priority=True),
        Binding("w", "in_list_weigh", priority=True),
        Binding("i", "in_list_identify", priority=True),
        Binding("m", "in_list_change_gaps", priority=True),
    ]

    def __init__(
        self, opened: Opened, settings: Settings, choose: Callable[[Settings], None], look: Look
    ) -> None:
        hints = "space use · t treat · a all · w weight · i names · tab · enter apply"
        super().__init__("Features", hints, is_large=True)
        self._dataset, self._columns = opened.dataset, opened.table.columns
        self._before = self._settings = settings
        self._choose, self._look = choose, look
        self._chosen = set(opened.dataset.features)
        self._done = {
            name: each.words for each in opened.dataset.space.transforms for name in each.columns
        }
        self._told_before = self._told_in(settings)
        self._told = dict(self._told_before)
        self._glances: dict[int, Glance] = {}
        self._name_width = min(NAME_WIDTH, max(plain(each.name).cell_len for each in self._columns))
        self._list = OptionList(*map(self._line, range(len(self._columns))), compact=True)
        self._fields = {
            name: Field(
                "" if name == "features" else as_text(getattr(settings, name) or ""), example
            )
            for name, (_, example) in FIELDS.items()
        }
        self._policy = Static(markup=False)

    def _told_in(self, settings: Settings) -> dict[str, str]:
        table = self._dataset.values.table
        return {
            column.name: each.how
            for each in settings.treat
            for column in columns_named(table, [each.column])
        }

    def contents(self) -> ComposeResult:
        yield Static(printable(self._dataset.summary), markup=False)
        yield self._list
        notes = [note for note in self._dataset.notes if not note.startswith("Scaling: ")]
        if notes:
            text = "\n".join(printable(in_the_app(note)) for note in notes)
            yield Static(text, markup=False, classes="quiet", id="notes")
        yield self._policy
        for name, field in self._fields.items():
            yield Horizontal(Label(FIELDS[name][0]), field, classes="row")

    def on_mount(self) -> None:
        self._list.highlighted = 0
        self._show_policy()

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        """While a field has the focus, letters are text."""
        return not (action.startswith("in_list") and isinstance(self.focused, Field))

    @property
    def _at(self) -> int:
        return self._list.highlighted or 0

    def on_option_list_option_highlighted(self) -> None:
        self._glance_around(self._at)

    @work(exclusive=True)
    async def _glance_around(self, at: int) -> None:
        near = range(max(0, at - GLANCED_AHEAD), min(len(self._columns), at + GLANCED_AHEAD))
        wanted = [index for index in near if index not in self._glances]
        found = await compute(
            lambda: [glance_at(self._dataset, self._columns[i], BINS) for i in wanted]
        )
        for index, glance in zip(wanted, found, strict=True):
            self._glances[index] = glance
            self._list.replace_option_prompt_at_index(index, self._line(index))

    def on_option_list_option_selected(self) -> None:
        self.action_in_list_toggle()

    def action_in_list_move(self, by: int) -> None:
        self._list.highlighted = (self._at + by) % len(self._columns)

    def action_in_list_toggle(self) -> None:
        column = self._columns[self._at]
        self.complain(f"{column.name} is empty." if column.kind == "empty" else "")
        if column.kind != "empty":
            self._chosen ^= {column.name}
            self._list.replace_option_prompt_at_index(self._at, self._line(self._at))

    def action_in_list_toggle_all(self) -> None:
        numeric = {column.name for column in self._columns if column.kind == "numbers"}
        self._chosen = set() if self._chosen else numeric
        self._relist()

    def action_in_list_treat(self) -> None:
        """Through each treatment, and then back to what the scaling would do."""
        column = self._columns[self._at]
        if column.kind != "numbers":
            self.complain(f"Only numbers can be treated in another way, and {column.name} is not.")
            return
        cycle = [None, *TREATMENTS, None]
        following = cycle[cycle.index(self._told.pop(column.name, None)) + 1]
        if following:
            self._told[column.name] = following
        self._chosen.add(column.name)
        self._list.replace_option_prompt_at_index(self._at, self._line(self._at))

    def action_in_list_weigh(self) -> None:
        column = self._columns[self._at]
        if column.kind != "numbers":
            self.complain(f"The weights must be numbers, and {column.name} is {column.kind}.")
            return
        weight = None if self._is(self._settings.weight, column.name) else column.name
        self._settings = replace(self._settings, weight=weight)
        if weight:
            self._chosen.discard(weight)
        self._relist()

    def action_in_list_identify(self) -> None:
        name = self._columns[self._at].name
        self._settings = replace(self._settings, id="none" if self._names_rows(name) else name)
        self._relist()

    def action_in_list_change_gaps(self) -> None:
        following = (GAP_POLICIES.index(self._settings.missing) + 1) % len(GAP_POLICIES)
        self._settings = replace(self._settings, missing=GAP_POLICIES[following])
        self._show_policy()

    def accept(self) -> None:
        typed = {name: field.value for name, field in self._fields.items()}
        by_name = typed.pop("features").strip()
        settings = self._settings.changed(typed)
        if self._told != self._told_before:
            settings = replace(
                settings, treat=tuple(Treatment(*pair) for pair in self._told.items())
            )
        if by_name:
            settings = replace(settings.changed({"features": by_name}), exclude=())
            columns_named(self._dataset.values.table, settings.features or ())
        elif not self._chosen:
            raise InputError("Choose at least one feature.")
        elif self._chosen != set(self._dataset.features) or settings.id != self._before.id:
            names = tuple(column.name for column in self._columns if column.name in self._chosen)
            settings = replace(settings, features=names, exclude=())
        if settings.where != self._before.where and settings.where:
            check_condition(settings.where, self._dataset.values)
        self.action_close()
        if settings != self._before:
            self._choose(settings)

    def _line(self, index: int) -> Text:
        name, glance = self._columns[index].name, self._glances.get(index)
        is_chosen = name in self._chosen
        title = plain(shortened(name, self._name_width), "bold" if is_chosen else "")
        title.align("left", self._name_width)
        words = Text(self._words(name), "" if is_chosen else "dim")
        words.truncate(WORDS_WIDTH, overflow="ellipsis", pad=True)
        shape = bars_of(TALLEST * glance.heights, self._look)[0] if glance else ""
        return Text.assemble(
            "[x] " if is_chosen else "[ ] ",
            title,
            " ",
            words,
            " ",
            shape.ljust(BINS),
            " ",
            plain(glance.words if glance else ""),
        )

    def _words(self, name: str) -> str:
        """What is done with a column, or why nothing is."""
        if name in self._chosen:
            if name in self._told:
                return f"set to {self._told[name]}"
            is_as_before = name in self._done and name not in self._told_before
            return self._done[name] if is_as_before else "will be used"
        if self._is(self._settings.weight, name):
            return "the weight"
        if self._names_rows(name):
            return "names the rows"
        return self._dataset.roles.get(name, "")

    def _names_rows(self, name: str) -> bool:
        if self._settings.id:
            return self._is(self._settings.id, name)
        found = self._dataset.names.column if self._glances else None
        return found is not None and found.name == name

    @staticmethod
    def _is(typed: str | None, name: str) -> bool:
        return typed is not None and typed.casefold() == name.casefold()

    def _relist(self) -> None:
        at = self._list.highlighted
        self._list.set_options(map(self._line, range(len(self._columns))))
        self._list.highlighted = at

    def _show_policy(self) -> None:
        self._policy.update(f"Rows with gaps are {GAPS[self._settings.missing]}; m changes that.")
