"""A call that no kill ends leaves one worker behind, however many commands follow."""

import re
from pathlib import Path

import pytest

from support.processes import is_running, wait_for
from support.product import pick, states
from support.stuck import stuck
from support.tree import add_nvidia_server, add_radeon, nvidia_uuid

QUICK = ["--timeout", 1]


@pytest.fixture
def file(tree, tmp_path):
    add_nvidia_server(tree)
    (tmp_path / "file").write_text("1\n")
    return tmp_path / "file"


def stuck_worker(document):
    (problem,) = document["problems"]
    assert problem["code"] == "timeout"
    return int(re.search(r"an earlier worker \(process (\d+)\)", problem["message"])[1])


def test_one_gpu(accelctl, nvml, file, tmp_path):
    expected = ["unresponsive"] + 7 * ["ok"]
    with stuck(accelctl, file, tmp_path) as gate:
        nvml.set(0, every=f"read:{file}")
        assert states(accelctl.json("sample", *QUICK)) == expected
        before = len(nvml.calls())
        later = accelctl.json("sample", *QUICK)
        assert states(later) == expected and later["devices"][0]["health"] == "failed"
        assert pick(later["problems"][0], "source", "device") == ("nvml", 0)
        sources = accelctl.json("doctor", *QUICK, status=1)["sources"]
        assert ("nvml", "hung") in [pick(source, "name", "state") for source in sources]
        assert accelctl.run("run", *QUICK, "--", "printenv", "CUDA_VISIBLE_DEVICES"
                            ).stdout == nvidia_uuid(1) + "\n"
        assert accelctl.json("sample", "--devices", 3, *QUICK)["problems"] == []
        assert 0 not in {device for _, device, _ in nvml.calls()[before:]}

        with accelctl.watch(*QUICK) as watch:
            worker = stuck_worker(watch.next())
            gate.unlink()
            watch.until(lambda sample: states(sample) == 8 * ["ok"] and not sample["problems"])
        assert not is_running(Path(f"/proc/{worker}"))
        assert accelctl.json("sample", *QUICK)["problems"] == []


def test_a_reading_is_judged_by_the_reading_timeout(accelctl, nvml, file, tmp_path):
    """--timeout would set both timeouts, so this takes real time."""
    with stuck(accelctl, file, tmp_path):
        nvml.set(0, nvmlDeviceGetUtilizationRates=f"read:{file}")
        assert states(accelctl.json("sample"))[0] == "unresponsive"
        assert stuck_worker(accelctl.json("sample"))


def test_slurms_numbers_do_not_shift(accelctl, nvml, file, tmp_path):
    """The GPU is not asked for its device file, which gives its place in gres.conf."""
    with stuck(accelctl, file, tmp_path):
        nvml.set(0, every=f"read:{file}")
        accelctl.run("list", *QUICK)
        for words in (["export", "gres"], ["job", "begin", 1, "--slurm-gpus", 3]):
            assert "device file is not known" in accelctl.run(*words, *QUICK, status=1).stderr


def test_a_change_of_clocks_names_the_hang(accelctl, nvml, file, tmp_path):
    with stuck(accelctl, file, tmp_path):
        nvml.set(0, every=f"read:{file}")
        for _ in range(2):
            done = accelctl.run("clocks", "set", "--gpu-freq", "low", *QUICK, status=1)
            assert "cannot set its graphics clock: its status is 'timeout'" in done.stderr


def test_the_whole_library(accelctl, nvml, file, tmp_path):
    with stuck(accelctl, file, tmp_path) as gate:
        nvml.set(nvmlInit_v2=f"read:{file}")
        for _ in range(3):
            last = accelctl.json("sample", *QUICK)
            assert states(last) == 8 * ["unresponsive"]
        assert stuck_worker(last) and nvml.functions().count("nvmlInit_v2") == 1
        gate.unlink()
        wait_for(lambda: accelctl.json("sample", *QUICK)["problems"] == [])


def test_a_kernel_file(tree, accelctl, tmp_path):
    add_radeon(tree, "0000:04:00.0")
    (file,) = add_radeon(tree).glob("hwmon/*/temp1_input")
    with stuck(accelctl, file, tmp_path):
        accelctl.run("sample", *QUICK)
        later = [accelctl.json("sample", *QUICK) for _ in range(2)]
        assert states(later[0]) == ["unresponsive", "ok"]
        assert stuck_worker(later[0]) == stuck_worker(later[1])


def test_a_short_timeout_does_not_judge_for_others(accelctl, nvml, file, tmp_path):
    with stuck(accelctl, file, tmp_path):
        nvml.set(0, every=f"read:{file}")
        accelctl.run("sample", *QUICK)
        nvml.set(0, every=None)
        assert accelctl.json("sample")["problems"] == []


def test_a_worker_that_could_be_killed_is_forgotten(accelctl, nvml, file):
    nvml.set(0, every="hang")
    assert states(accelctl.json("sample", *QUICK))[0] == "unresponsive"
    nvml.set(0, every=None)
    assert accelctl.json("sample", *QUICK)["problems"] == []
