import pytest

from kmeans_tui.data import limits


@pytest.mark.parametrize("name", ["memory.max", "memory.limit_in_bytes"])
def test_the_limit_of_a_parent_control_group_counts(tmp_path, monkeypatch, name):
    job, step = tmp_path / "job", tmp_path / "job/step"
    step.mkdir(parents=True)
    (step / name).write_text("max\n")
    (job / name).write_text("1000\n")
    monkeypatch.setattr(limits, "control_groups", lambda _: [step, job])
    assert limits.available_memory() == 0
    (job / name).write_text("max\n")
    assert limits.available_memory() > 0
