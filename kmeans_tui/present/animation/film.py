"""Which moments of a run become frames, and for how long each is shown."""

from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np
from PIL import Image

from kmeans_tui.analysis.cluster import Clustering, start_run
from kmeans_tui.core.assess.lineage import in_final_numbers
from kmeans_tui.core.results import Step
from kmeans_tui.core.threads import check_cancelled
from kmeans_tui.data.write.atomic import atomic_file
from kmeans_tui.errors import InputError
from kmeans_tui.present.animation.slide import Slide

MOST_STEPS = 48
# Of a longer run, so many of the first steps are all shown, since most happens in them.
OPENING_STEPS = 16
# Centers glide to their new places, in so many frames for one step and for the whole run.
GLIDE_FRAMES, MOST_GLIDE_FRAMES = 5, 50
LEAST_GLIDE_PIXELS = 12
# In milliseconds. The first few steps, and those of the search, are given time to be read.
GLIDE, BRISK, SLOW, END = 60, 450, 1400, 4000
SLOW_STEPS = 4


def check_animation_name(path: Path) -> None:
    if path.suffix.lower() != ".gif":
        raise InputError(f"Cannot write {path.name}: end the animation's name in .gif.")


def write_animation(path: Path, clustering: Clustering, force: bool) -> None:
    """Run the clustering again, which gives the same steps, and write them as a GIF."""
    check_animation_name(path)
    with atomic_file(path, force) as file:
        settings = clustering.settings.with_k(clustering.result.k)
        steps = in_final_numbers(list(start_run(clustering.dataset, settings)))
        frames, durations = zip(*_frames(Slide(clustering, steps), steps), strict=True)
        frames[0].save(
            file, "GIF", save_all=True, append_images=frames[1:], duration=list(durations), loop=0
        )


def steps_to_show(steps: Sequence[Step]) -> list[int]:
    """All of a short run. Of a long one: its opening, its end, its jumps and an even spread."""
    if len(steps) <= MOST_STEPS:
        return list(range(len(steps)))
    jumps = [index for index, step in enumerate(steps) if step.kind == "relocate"]
    chosen = {*range(OPENING_STEPS), *jumps[: (MOST_STEPS - OPENING_STEPS) // 2]}
    spread = np.linspace(len(steps) - 1, OPENING_STEPS, MOST_STEPS - len(chosen))
    return sorted(chosen | set(spread.round().astype(int).tolist()))


def _frames(slide: Slide, steps: Sequence[Step]) -> Iterator[tuple[Image.Image, int]]:
    shown = steps_to_show(steps)
    travels = {index: slide.travel(index) for index in shown if index - 1 in shown}
    furthest = sorted(travels, key=travels.__getitem__, reverse=True)
    gliding = furthest[: MOST_GLIDE_FRAMES // GLIDE_FRAMES]
    for index in shown:
        check_cancelled()
        if index in gliding and travels[index] >= LEAST_GLIDE_PIXELS:
            for frame in range(1, GLIDE_FRAMES + 1):
                # Along half a cosine, so that the centers start and stop gently.
                progress = (1 - np.cos(np.pi * frame / (GLIDE_FRAMES + 1))) / 2
                yield slide.draw(index, progress), GLIDE
        yield slide.draw(index), _duration(steps, index)


def _duration(steps: Sequence[Step], index: int) -> int:
    if steps[index].last:
        return END
    is_near_jump = "relocate" in (steps[index].kind, steps[index + 1].kind)
    return SLOW if index < SLOW_STEPS or is_near_jump else BRISK
