"""Sentences about runs, for the app, the commands and the report."""

from collections.abc import Sequence

import numpy as np

from kmeans_tui.core.assess.lineage import Change
from kmeans_tui.core.results import Result, Step
from kmeans_tui.text import count, listing, number, printable, shortened


def step_sentence(steps: Sequence[Step], index: int) -> str:
    """What one step did, as "step 5 · iteration 3, assign · 12 points changed cluster · …"."""
    step = steps[index]
    if step.kind == "start":
        return f"step 0 · {count(len(step.centers), 'starting center')}; no point has a cluster yet"
    before = steps[index - 1]
    wcss = f"WCSS {'≈' * step.on_sample}{number(step.wcss)}"
    comparable = before.wcss is not None and before.on_sample == step.on_sample
    if comparable and number(before.wcss) != number(step.wcss):
        wcss = f"WCSS {'≈' * step.on_sample}{number(before.wcss)} → {number(step.wcss)}"
    return f"step {index} · {_action(step, before)} · {wcss}"


def _action(step: Step, before: Step) -> str:
    moved = listing([str(center) for center in step.moved])
    if step.last:
        renumbered = "" if np.array_equal(step.lineage, before.lineage) else ", numbered by size"
        return f"{ending(step.converged, step.iteration - 1)}{renumbered}"
    if step.kind == "relocate":
        return f"search{' on a sample' * step.on_sample} · center {moved} relocated"
    if step.kind == "refine":
        return "the best centers found now settle on every row"
    if step.kind == "reseed":
        return f"iteration {step.iteration} · empty cluster {moved} restarts at a far point"
    if step.on_sample:
        return f"iteration {step.iteration}, {step.kind} on a sample"
    if step.kind == "update":
        did = "centers moved to means"
    elif before.kind == "start":
        did = "points chose centers"
    else:
        did = f"{count(step.changed, 'point') if step.changed else 'no point'} changed cluster"
    return f"iteration {step.iteration}, {step.kind} · {did}"


def ending(converged: bool, iterations: int) -> str:
    if converged:
        return f"converged after {count(iterations, 'iteration')}"
    return f"stopped at the limit of {count(iterations, 'iteration')}"


def gap_to_best(wcss: float, best: float) -> str:
    """Where a textbook run ended, against the search."""
    if wcss <= best * (1 + 1e-9):
        return "This run reached the best WCSS found for this K."
    above = f"{number(100 * (wcss / best - 1), 2)}% above" if best else "above"
    return f"This run ended {above} the best found ({number(best)}), which start auto reaches."


def change_sentence(before: Result, after: Result, change: Change, features: Sequence[str]) -> str:
    """Such as "3 → 4: cluster 0 splits 81 / 51, mainly on body_mass_g; WCSS −21%"."""
    stories = [
        f"cluster {split.parent} splits "
        f"{' / '.join(f'{change.flows[split.parent, child]:,}' for child in split.children[:4])}"
        f"{' / …' * (len(split.children) > 4)}, "
        f"mainly on {printable(shortened(features[split.feature]))}"
        for split in change.splits
    ]
    if len(stories) > 2:
        stories = [f"clusters {listing([str(split.parent) for split in change.splits])} split"]
    story = " and ".join(stories) or "the clusters are rearranged"
    if not stories and 1 < len(change.disturbed) < before.k:
        story = (
            f"clusters {listing(list(map(str, change.disturbed)))} are rearranged, the rest stay"
        )
    shift = 100 * (after.wcss / before.wcss - 1) if before.wcss else 0.0
    return (
        f"{before.k} → {after.k}: {story}; WCSS {'+' if shift > 0 else '−'}{number(abs(shift), 2)}%"
    )


def stability_word(overlap: float) -> str:
    """Hennig's rules of thumb."""
    return "stable" if overlap >= 0.85 else "fair" if overlap >= 0.6 else "unstable"
