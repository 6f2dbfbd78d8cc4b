"""The columns of the Rows view, and their cells for the rows on screen."""

from collections.abc import Sequence

from rich.cells import cell_len

from kmeans_tui.analysis.rows import Figure, Order, RowList
from kmeans_tui.data.table import Column
from kmeans_tui.present.clusters import brief
from kmeans_tui.present.tables import Cell, Grid, Heading
from kmeans_tui.text import number, shortened
from kmeans_tui.ui.views.rows.browser import Page

type Field = Figure | Column

WIDEST_CELL = 24


def fields_of(rows: RowList) -> list[Field]:
    """The name and the cluster come first, and stay in view."""
    table, named_by = rows.clustering.table, rows.clustering.dataset.names.column
    others = [column for column in table.columns if column is not named_by]
    fields: list[Field] = [named_by or Figure.ROW, Figure.CLUSTER, Figure.DISTANCE, Figure.SECOND]
    return [*fields, *others, Figure.ROW] if named_by else [*fields, *others]


def title_of(field: Field, rows: RowList) -> str:
    if field is Figure.DISTANCE and rows.clustering.dataset.space.globe:
        return "km"
    return field.value if isinstance(field, Figure) else field.name


def holds_words(field: Field) -> bool:
    if isinstance(field, Figure):
        return field in (Figure.CLUSTER, Figure.SECOND)
    return field.kind != "numbers" or bool(field.value_labels)


def grid_of(
    rows: RowList, page: Page, positions: range, fields: Sequence[Field], order: Order
) -> Grid:
    columns = [_cells(rows, page, positions, field) for field in fields]
    headings = []
    for field in fields:
        arrow = ("▼" if order.is_descending else "▲") if field is order.by else ""
        headings.append(
            Heading(shortened(title_of(field, rows), WIDEST_CELL) + arrow, holds_words(field))
        )
    return Grid(headings, list(zip(*columns, strict=True)))


def steady_width(rows: RowList, page: Page, field: Field, most: int) -> int:
    """By more rows than are on screen, so that columns do not jump at every key."""
    if isinstance(field, Figure):
        return len(f"{rows.clustering.dataset.rows - 1}") if field is Figure.ROW else 0
    at = rows.clustering.table.columns.index(field)
    return min(
        most, max((cell_len(brief(cells[at][:200])) for cells in page.cells[::4]), default=0)
    )


def _cells(rows: RowList, page: Page, positions: range, field: Field) -> list[Cell]:
    at = rows.clustering.table.columns.index(field) if isinstance(field, Column) else 0
    cells = []
    for position in positions:
        row, held = int(page.listing[position]), position - page.positions.start
        is_at_hand = position in page.positions
        if isinstance(field, Column):
            text = " ".join(brief(page.cells[held][at][:200]).split()) if is_at_hand else ""
            cells.append(Cell(text))
        elif field is Figure.SECOND:
            second = int(page.second[held]) if is_at_hand else -1
            cells.append(Cell(cluster=second) if second >= 0 else Cell())
        else:
            cells.append(_figure(rows, row, field))
    return cells


def _figure(rows: RowList, row: int, figure: Figure) -> Cell:
    if figure is Figure.ROW:
        return Cell(str(rows.clustering.dataset.names.number_of(row)))
    if rows.labels[row] < 0:
        return Cell(rows.reason(row).words if figure is Figure.CLUSTER else "", is_quiet=True)
    if figure is Figure.CLUSTER:
        return Cell(cluster=int(rows.labels[row]))
    distance = float(rows.distances[row])
    return Cell(f"{distance:.2f}" if 0.1 <= distance < 100 else number(distance, 3))
