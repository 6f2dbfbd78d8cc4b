"""Sentences about runs, for the app, the commands and the report."""

from collections.abc import Sequence
from dataclasses import dataclass

from kmeans_tui.core.assess.lineage import Change
from kmeans_tui.core.results import Result, Step
from kmeans_tui.text import count, listing, number, printable, shortened

MOST_CHILDREN_NAMED = 4
MOST_SPLITS_TOLD = 2
MOST_CLUSTERS_NAMED = 5


def step_count(index: int, last: int | None) -> str:
    """`last` is None while the run is still being worked out."""
    return f"step {index}" if last is None else f"step {index} of {last}"


def step_action(steps: Sequence[Step], index: int) -> str:
    """What one step did, such as "12 points changed cluster"."""
    step = steps[index]
    moved = listing([str(center) for center in step.moved], MOST_CLUSTERS_NAMED)
    sample = " on a sample" if step.on_sample else ""
    if step.kind == "start":
        return f"{count(len(step.centers), 'starting center')}; no point has a cluster yet"
    if step.last:
        return ending(step.converged, step.iteration - 1)
    if step.kind == "relocate":
        which = f"center {moved}" if len(step.moved) == 1 else count(len(step.moved), "center")
        return f"the search moved {which}{sample}"
    if step.kind == "refine":
        return "the best centers now meet every row"
    if step.kind == "reseed":
        return f"empty cluster {moved} restarts at a far point"
    if step.kind == "update":
        return f"centers moved to means{sample}"
    if step.on_sample or steps[index - 1].kind == "start":
        return f"points chose centers{sample}"
    return f"{count(step.changed, 'point') if step.changed else 'no point'} changed cluster"


def wcss_wordings(steps: Sequence[Step], index: int) -> list[str]:
    """The WCSS at a step: with where it came from if it changed, and then alone."""
    step, before = steps[index], steps[index - 1]
    if step.wcss is None:
        return []
    lead = "WCSS ≈" if step.on_sample else "WCSS "
    now = number(step.wcss)
    is_comparable = before.wcss is not None and before.on_sample == step.on_sample
    if is_comparable and not step.last and number(before.wcss) != now:
        return [f"{lead}{number(before.wcss)} → {now}", lead + now]
    return [lead + now]


def step_sentence(steps: Sequence[Step], index: int) -> str:
    """A caption that stands alone, as "step 5 · iteration 3, assign · 12 points changed …"."""
    step = steps[index]
    parts = [step_count(index, None), step_action(steps, index), *wcss_wordings(steps, index)[:1]]
    if step.kind in ("assign", "update") and not step.last:
        parts.insert(1, f"iteration {step.iteration}, {step.kind}")
    return " · ".join(parts)


def step_sentences(steps: Sequence[Step], index: int, last: int | None) -> list[str]:
    """One step in wordings from full to brief, so that a narrow line need not cut a figure."""
    step, where = steps[index], step_count(index, last)
    action, figures = step_action(steps, index), wcss_wordings(steps, index)
    if not figures:
        return [f"{where} · {action}", f"{where} · {count(len(step.centers), 'starting center')}"]
    brief = [f"{where} · {figures[-1]}"]
    if step.last:
        brief = [f"{where} · {'converged' if step.converged else 'stopped'} · {figures[-1]}"]
    return [f"{where} · {action} · {figure}" for figure in figures] + brief


def ending(converged: bool, iterations: int) -> str:
    if converged:
        return f"converged after {count(iterations, 'iteration')}"
    return f"stopped at the limit of {count(iterations, 'iteration')}"


def reaches(wcss: float, best: float) -> bool:
    return wcss <= best * (1 + 1e-9)


def excess(wcss: float, best: float) -> str:
    """Such as "5.4% above"."""
    return f"{number(100 * (wcss / best - 1), 2)}% above" if best else "above"


def gap_to_best(wcss: float, best: float) -> str:
    """Where a textbook run ended, against the search."""
    if reaches(wcss, best):
        return "This run reached the best WCSS found for this K."
    return f"This run ended {excess(wcss, best)} the best found ({number(best)})."


@dataclass(frozen=True)
class Mention:
    """Words that stand for a cluster, so that a screen can give them its colour."""

    words: str
    cluster: int
    is_after: bool = False
    """Whether it is a cluster of the later clustering."""

    def __str__(self) -> str:
        return self.words


Words = list[str | Mention]


def change_words(before: Result, after: Result, change: Change, dimensions: Sequence[str]) -> Words:
    """Such as "3 → 4: cluster 0 splits 81 / 51, mainly on body_mass_g; WCSS −21%".

    The change in WCSS is the last part.
    """
    shift = 100 * (after.wcss / before.wcss - 1) if before.wcss else 0.0
    figure = f"; WCSS {'+' if shift > 0 else '−'}{number(abs(shift), 2)}%"
    return [f"{before.k} → {after.k}: ", *_story(before.k, change, dimensions), figure]


def _story(k: int, change: Change, dimensions: Sequence[str]) -> Words:
    if len(change.splits) > MOST_SPLITS_TOLD:
        return ["clusters ", *_mentions([split.parent for split in change.splits]), " split"]
    words: Words = []
    for split in change.splits:
        if words:
            words.append(" and ")
        words += [Mention(f"cluster {split.parent}", split.parent), " splits "]
        for i, child in enumerate(split.children[:MOST_CHILDREN_NAMED]):
            size = Mention(f"{change.flows[split.parent, child]:,}", child, is_after=True)
            words += [" / ", size] if i else [size]
        if len(split.children) > MOST_CHILDREN_NAMED:
            words.append(" / …")
        words.append(f", mainly on {printable(shortened(dimensions[split.feature]))}")
    if words:
        return words
    if len(change.disturbed) in range(2, k):
        return ["clusters ", *_mentions(change.disturbed), " are rearranged, the rest stay"]
    return ["the clusters are rearranged"]


def _mentions(clusters: Sequence[int]) -> Words:
    words: Words = []
    for cluster in clusters[:MOST_CLUSTERS_NAMED]:
        words += [Mention(str(cluster), cluster), ", "]
    more = len(clusters) - MOST_CLUSTERS_NAMED
    return [*words[:-1], f" and {more:,} more"] if more > 0 else words[:-1]


def stability_word(overlap: float) -> str:
    """Hennig's rules of thumb for the mean Jaccard overlap."""
    for least, word in (0.85, "highly stable"), (0.75, "stable"), (0.6, "doubtful"):
        if overlap >= least:
            return word
    return "unstable"
