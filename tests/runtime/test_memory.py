from types import SimpleNamespace

import pytest

import phylocah as pc
from phylocah.runtime import memory, workers


@pytest.mark.parametrize(
    ("free", "threads", "fits", "too_large"),
    [(24e9, 2, 21e9, 23.2e9), (4e9, 2, 3.3e9, 3.7e9), (4e9, 128, 2e9, 3.3e9)],
)
def test_a_matrix_leaves_room_for_the_system_and_for_each_thread(
    monkeypatch, free, threads, fits, too_large
):
    monkeypatch.setattr("psutil.virtual_memory", lambda: SimpleNamespace(available=free))
    monkeypatch.setattr(memory, "_container_room", lambda: [float("inf")])
    with workers.using(threads):
        memory.require(fits, "runtime.input-too-large")
        with pytest.raises(pc.PhylocahError, match="memory"):
            memory.require(too_large, "runtime.input-too-large")


@pytest.mark.parametrize(
    ("line", "folder", "limit", "stat"),
    [
        ("0::/job/step", "job", "memory.max", "anon 100\nfile 700"),
        ("5:memory:/job", "memory/job", "memory.limit_in_bytes", "total_rss 100\ncache 700"),
    ],
)
def test_a_container_limit_is_seen(tmp_path, line, folder, limit, stat):
    (tmp_path / "proc/self").mkdir(parents=True)
    (tmp_path / "proc/self/cgroup").write_text(f"3:cpu:/\n{line}\n")
    (group := tmp_path / "sys/fs/cgroup" / folder).mkdir(parents=True)
    (group / limit).write_text("1000\n")
    (group / "memory.stat").write_text(stat)
    assert min(memory._container_room(tmp_path)) == 900
