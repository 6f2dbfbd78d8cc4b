"""How one clustering turns into another: who goes where, and which cluster is which."""

from collections.abc import Sequence
from dataclasses import dataclass, field, fields, replace

import numpy as np

from kmeans_tui.core.arrays import Ints, spaced_sample
from kmeans_tui.core.assess.scores import best_overlaps, cross_table
from kmeans_tui.core.results import Result, Step

# A change counts as a clean split if this share of the rows fits that story.
CLEAN = 0.85


@dataclass(frozen=True)
class Split:
    parent: int
    children: tuple[int, ...]
    """Largest first."""
    feature: int
    """The column on which the children differ most."""


@dataclass(frozen=True, eq=False)
class Change:
    """From a clustering to one with a larger K."""

    flows: Ints
    """Rows that go from each old cluster to each new one."""
    splits: tuple[Split, ...]
    """Empty if the clusters were rearranged instead."""

    @property
    def disturbed(self) -> list[int]:
        """The old clusters that do not carry on nearly whole."""
        return [int(cluster) for cluster in np.flatnonzero(best_overlaps(self.flows) < CLEAN)]


def change_between(before: Result, after: Result) -> Change:
    flows = cross_table(before.labels, after.labels, (before.k, after.k))
    parents = flows.argmax(axis=0)
    inherited = flows.max(axis=0)
    # A new cluster that takes much from two old ones is no child of either.
    if inherited.sum() < CLEAN * flows.sum() or (inherited < 0.7 * after.sizes).any():
        return Change(flows, ())
    splits = []
    for parent in range(before.k):
        children = np.flatnonzero(parents == parent)
        if not len(children):
            return Change(flows, ())
        if len(children) > 1:
            children = children[(-flows[parent, children]).argsort(kind="stable")]
            feature = int(np.ptp(after.centers[children], axis=0).argmax())
            splits.append(Split(parent, tuple(children.tolist()), feature))
    return Change(flows, tuple(splits))


def inherit_colours(before: Result, colours: Ints, after: Result) -> Ints:
    """For each cluster of `after`, the colour of the one it shares most rows with, or a new one."""
    rows = spaced_sample(len(after.labels), 50_000)
    shared = cross_table(before.labels[rows], after.labels[rows], (before.k, after.k))
    inherited = np.full(after.k, -1)
    taken = set()
    olds, news = shared.nonzero()
    for pair in (-shared[olds, news]).argsort(kind="stable"):
        if inherited[news[pair]] < 0 and olds[pair] not in taken:
            inherited[news[pair]] = colours[olds[pair]]
            taken.add(olds[pair])
    unused = np.setdiff1d(np.arange(after.k), inherited)
    inherited[inherited < 0] = unused[: np.count_nonzero(inherited < 0)]
    return inherited


@dataclass(frozen=True, eq=False)
class _Renumbered(Step):
    """Labels are found as the run found them and then renamed, so that ties fall as they did."""

    _final_numbers: Ints = field(kw_only=True, repr=False)

    @property
    def labels(self) -> Ints | None:
        labels = super().labels
        return None if labels is None else self._final_numbers[labels]

    def labels_of(self, rows: Ints) -> Ints | None:
        labels = super().labels_of(rows)
        return None if labels is None else self._final_numbers[labels]


def in_final_numbers(steps: Sequence[Step]) -> list[Step]:
    """A finished run's steps, with each cluster under the number that it has in the last one."""
    final_of_founder = steps[-1].lineage.argsort()
    return [_renumbered(step, final_of_founder[step.lineage]) for step in steps]


def _renumbered(step: Step, final_numbers: Ints) -> Step:
    order, unchanged = final_numbers.argsort(), np.arange(len(final_numbers))
    if np.array_equal(order, unchanged):
        return replace(step, lineage=unchanged)
    reordered = replace(
        step,
        centers=step.centers[order],
        sizes=None if step.sizes is None else step.sizes[order],
        shares=None if step.shares is None else step.shares[order],
        lineage=unchanged,
        moved=tuple(sorted(final_numbers[list(step.moved)].tolist())),
    )
    parts = {each.name: getattr(reordered, each.name) for each in fields(Step)}
    return _Renumbered(**parts, _final_numbers=final_numbers)


def flow_order(steps: Sequence[Step], rows: int) -> Ints:
    """A sample's labels as (len(steps), sample), with rows that travel together side by side."""
    sample = spaced_sample(rows, 2000)
    labels = np.array([step.labels_of(sample) for step in steps])
    return labels[:, np.lexsort(labels[::-1])]
