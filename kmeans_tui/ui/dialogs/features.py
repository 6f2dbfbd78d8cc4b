"""Choosing the features, with each column's summary and why it is left out."""

from collections.abc import Callable
from dataclasses import replace
from typing import ClassVar

from rich.text import Text
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.widgets import OptionList, Static

from kmeans_tui.data.features.choice import column_summary
from kmeans_tui.engine import compute
from kmeans_tui.errors import InputError
from kmeans_tui.plot.tables import plain
from kmeans_tui.settings.clustering import Settings
from kmeans_tui.text import LONGEST_NAME, printable, shortened
from kmeans_tui.ui.dialogs.dialog import Dialog
from kmeans_tui.ui.state.session import Opened
from kmeans_tui.ui.wording import in_the_app


class FeaturesDialog(Dialog):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("down,j", "move(1)", priority=True),
        Binding("up,k", "move(-1)", priority=True),
        Binding("space", "toggle_column", priority=True),
        Binding("a", "toggle_all", priority=True),
        Binding("m", "toggle_missing", priority=True),
    ]

    def __init__(
        self, opened: Opened, settings: Settings, choose: Callable[[Settings], None]
    ) -> None:
        super().__init__(
            "Features", "space toggle · a all or none · enter apply · esc cancel", True
        )
        self._opened = opened
        self._settings = settings
        self._choose = choose
        self._columns = opened.table.columns
        self._chosen = set(opened.dataset.features)
        self._missing = settings.missing
        self._summaries = [""] * len(self._columns)
        self._name_width = min(
            LONGEST_NAME, max(plain(column.name).cell_len for column in self._columns)
        )
        self._list = OptionList(*map(self._line, range(len(self._columns))), compact=True)
        self._policy = Static(markup=False)

    def contents(self) -> ComposeResult:
        dataset = self._opened.dataset
        yield Static(printable(dataset.summary), markup=False)
        yield self._list
        if dataset.notes:
            notes = "\n".join(printable(in_the_app(note)) for note in dataset.notes)
            yield Static(notes, markup=False, classes="quiet", id="notes")
        yield self._policy

    def on_mount(self) -> None:
        self._list.highlighted = 0
        self._show_policy()
        self.run_worker(self._summarize())

    async def _summarize(self) -> None:
        self._summaries = await compute(lambda: list(map(column_summary, self._columns)))
        self._relist()

    def on_option_list_option_selected(self) -> None:
        self.action_toggle_column()

    def action_move(self, by: int) -> None:
        self._list.highlighted = ((self._list.highlighted or 0) + by) % len(self._columns)

    def action_toggle_column(self) -> None:
        at = self._list.highlighted or 0
        column = self._columns[at]
        self.complain(f"{column.name} holds no numbers." * (column.numbers is None))
        if column.numbers is not None:
            self._chosen ^= {column.name}
            self._list.replace_option_prompt_at_index(at, self._line(at))

    def action_toggle_all(self) -> None:
        numeric = {column.name for column in self._columns if column.kind == "numbers"}
        self._chosen = set() if self._chosen else numeric
        self._relist()

    def action_toggle_missing(self) -> None:
        self._missing = "median" if self._missing == "drop" else "drop"
        self._show_policy()

    def accept(self) -> None:
        if not self._chosen:
            raise InputError("Choose at least one feature.")
        settings = replace(self._settings, missing=self._missing)
        if self._chosen != set(self._opened.dataset.features):
            names = tuple(column.name for column in self._columns if column.name in self._chosen)
            settings = replace(settings, features=names, exclude=())
        self.action_close()
        if settings != self._settings:
            self._choose(settings)

    def _line(self, index: int) -> Text:
        column = self._columns[index]
        is_chosen = column.name in self._chosen
        name = plain(shortened(column.name), "bold" * is_chosen)
        name.truncate(self._name_width, overflow="ellipsis", pad=True)
        reason = "" if is_chosen else self._opened.dataset.skipped.get(column.name, "")
        about = " · ".join(filter(None, [reason, self._summaries[index]]))
        return Text.assemble("[x] " if is_chosen else "[ ] ", name, "  ", plain(about))

    def _relist(self) -> None:
        at = self._list.highlighted
        self._list.set_options(map(self._line, range(len(self._columns))))
        self._list.highlighted = at

    def _show_policy(self) -> None:
        policy = "left out" if self._missing == "drop" else "filled in with the median"
        self._policy.update(f"Rows with missing values are {policy}; m changes that.")
