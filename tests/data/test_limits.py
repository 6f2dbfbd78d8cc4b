import pytest

from kmeans_tui.data import limits


@pytest.mark.parametrize(
    ("line", "tree", "name"),
    [
        ("0::/slurm/job/step", "", "memory.max"),
        ("4:memory:/slurm/job/step", "memory", "memory.limit_in_bytes"),
    ],
)
def test_the_limit_of_a_parent_control_group_counts(tmp_path, monkeypatch, line, tree, name):
    job = tmp_path / tree / "slurm/job"
    (job / "step").mkdir(parents=True)
    (job / "step" / name).write_text("max\n")
    (job / name).write_text("1000\n")
    (tmp_path / "own").write_text(f"3:cpu,cpuacct:/other\n{line}\n")
    monkeypatch.setattr(limits, "CONTROL_GROUPS", tmp_path)
    monkeypatch.setattr(limits, "OWN_CONTROL_GROUPS", tmp_path / "own")
    assert limits.available_memory() == 0
    (job / name).write_text("max\n")
    assert limits.available_memory() > 0
