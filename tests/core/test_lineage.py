import numpy as np
import pytest

import kmeans_tui
from kmeans_tui.core.assess.lineage import in_final_numbers


@pytest.mark.parametrize("seed", range(5))
def test_renumbered_steps_tell_the_same_story_under_the_final_numbers(seed):
    # Whole numbers, so that many rows are equally near to two centers.
    points = np.random.default_rng(seed).integers(0, 9, (80, 2)).astype(float)
    steps = list(kmeans_tui.steps(points, 6, seed=seed))
    renumbered = in_final_numbers(steps)
    assert not np.array_equal(steps[0].centers, renumbered[0].centers)
    assert np.array_equal(renumbered[-1].labels, steps[-1].labels)
    assert np.array_equal(renumbered[-2].centers, renumbered[-1].centers)
    for old, new in zip(steps[1:], renumbered[1:], strict=True):
        assert np.array_equal(new.centers[new.labels], old.centers[old.labels])
        assert np.array_equal(new.labels_of(np.arange(80)), new.labels)
        assert np.array_equal(np.bincount(new.labels, minlength=6), new.sizes)
        assert np.array_equal(new.centers[list(new.moved)], old.centers[list(old.moved)])
