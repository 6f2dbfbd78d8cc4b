import numpy as np

from tests.pilot import running
from tests.support import blobs, csv_of, write


def selected(app):
    return int(next(line for line in app.text.splitlines() if "▶" in line).split()[1])


async def test_the_advice_comes_first_and_the_curves_can_be_clicked():
    async with running("blobs", keys=["3"]) as app:
        text = app.text
        assert text.index("Use K=5: the groups are distinct") < text.index("Shallowest valley")
        assert "Merit" in text and "× data with no groups" in text and selected(app) == 5
        await app.click(("#merit", 24, 2))
        assert selected(app) == 10
        await app.click(("#wcss", 0, 2))
        assert selected(app) == 1
        assert "log WCSS" not in app.text
        await app.press("l")
        assert "log WCSS" in app.text
        await app.resize(140, 40)
        assert "Silhouette" in app.text and "Calinski-Harabasz" in app.text


async def test_with_few_rows_the_silhouette_is_the_evidence():
    async with running("sixteen-points", keys=["3"]) as app:
        assert "Silhouette" in app.text and "Merit" not in app.text


async def test_the_elbow_pane_follows_a_sweep_that_widens():
    async with running(write(csv_of(blobs(700, 6, 14))), scale="none") as app:
        assert app.state.session.k == 14 and app.state.session.sweep.span[-1] > 14
        assert "elbow K=14" in app.text
        await app.press("3", "down")
        assert selected(app) == 15


async def test_a_k_that_would_lie_on_a_flat_line_is_drawn_on_a_log_axis():
    centers = np.repeat([[0, 0], [0, 15], [900, 0], [900, 15]], 60, axis=0)
    points = centers + np.random.default_rng(0).normal(size=centers.shape)
    async with running(write(csv_of(points)), scale="none") as app:
        assert "log WCSS" in app.text and app.state.session.k == 4
