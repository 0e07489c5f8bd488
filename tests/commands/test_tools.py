"""Vendors' tools as a source."""

import json
import socket
from pathlib import Path

import pytest

from support.captures import assert_replay_is_the_same, lines_of
from support.processes import is_running, wait_for
from support.product import pick, status, values
from support.tree import GIB, MIB, add_nvidia, add_radeon, write

CSV = ("pci.bus_id, name, serial, memory.total [MiB], power.draw [W]\n"
       "00000000:1A:00.0, NVIDIA H100 NVL, 1650123456789, 95830 MiB, 61.50 W")


class Tool:
    def __init__(self, accelctl, name):
        self.path = accelctl.libraries / name
        self.log = accelctl.libraries / f"{name}.log"
        accelctl.env["PATH"] = f"{accelctl.libraries}:{accelctl.env['PATH']}"

    def does(self, script):
        write(self.path.parent, {
            self.path.name: f'#!/bin/sh\nprintf "[%s]" "$@" >>"$0.log"; echo >>"$0.log"\n{script}'})
        self.path.chmod(0o755)
        return self

    def prints(self, text):
        return self.does(f"cat <<'END'\n{text}\nEND")

    def runs(self):
        return self.log.read_text().splitlines() if self.log.exists() else []


@pytest.fixture
def gpu(tree):
    tree.write({"dev/nvidia2": "", "dev/nvidiactl": ""})
    return add_nvidia(tree, 0)


@pytest.fixture
def smi(gpu, accelctl):
    accelctl.go_live()
    return Tool(accelctl, "nvidia-smi").prints(CSV)


def tool_problems(document):
    return [problem for problem in document["problems"] if problem["source"] == "tools"]


def test_a_tool_fills_what_is_missing_and_runs_once(accelctl, smi):
    assert pick(accelctl.json("list")["devices"][0], "name", "memory_total_bytes") == (
        "NVIDIA H100 80GB HBM3", 95830 * MIB)
    samples = lines_of(accelctl.run("sample", "--json", "--count", 3, "--interval", 0))
    assert [pick(sample["devices"][0]["metrics"]["power_watts"], "value", "status", "source")
            for sample in samples] == [(61.5, "fresh", "tools")] + [(61.5, "stale", "tools")] * 2
    assert smi.runs() == ["[-q][-x]"] * 2


def test_named_it_runs_for_each_sample(accelctl, smi):
    samples = lines_of(accelctl.run("sample", "--json", "--count", 3, "--interval", 0,
                                    "--sources", "tools"))
    assert [status(sample["devices"][0], "power_watts") for sample in samples] == ["fresh"] * 3
    assert len(smi.runs()) == 3


@pytest.mark.parametrize("why", ["library", "failed library", "asleep", "forbidden", "complete"])
def test_it_is_not_run_without_need(tree, gpu, accelctl, smi, make_fake, why):
    other = Tool(accelctl, "amd-smi").prints("[]")
    if "library" in why:
        make_fake("nvml").set(count=1, nvmlInit_v2=18 if why == "failed library" else None)
    elif why == "asleep":
        write(gpu, {"power/runtime_status": "suspended"})
    elif why == "forbidden":
        tree.write({"dev/nvidia2": None})
    else:
        tree.unplug(gpu)
        add_radeon(tree, files={"product_name": "Radeon"})
        tree.write({"dev/dri/renderD129": ""})
    assert len(accelctl.json("sample")["devices"]) == 1
    assert smi.runs() == other.runs() == []


def test_its_command_can_be_replaced_and_uses_no_shell(accelctl, smi, tmp_path):
    wrapper = Tool(accelctl, "my docker").prints(CSV)
    accelctl.env["ACCELCTL_TOOL_NVIDIA_SMI"] = f"'{wrapper.path}' run  \"a b\" $HOME;x"
    assert accelctl.json("list")["devices"][0]["memory_total_bytes"] == 95830 * MIB
    assert (wrapper.runs(), smi.runs()) == (["[run][a b][$HOME;x][-q][-x]"], [])
    for command, expected in (("'open", "unclosed quote"), ("/no/such x", "No such file")):
        accelctl.env["ACCELCTL_TOOL_NVIDIA_SMI"] = command
        assert expected in tool_problems(accelctl.json("list"))[0]["message"]


@pytest.mark.parametrize("script, code, expected", [
    ("printf 'no\\n\\033[2Jdriver\\n' >&2; exit 9", "driver", "exited with status 9: no [2Jdriver"),
    ("echo 'NVIDIA-SMI has failed'; exit 9", "driver", "status 9: NVIDIA-SMI has failed"),
    ("kill -KILL $$", "driver", "was killed by signal 9"),
    ("yes", "bad_data", "more than the limit of 16 MiB"),
    ("echo '<nvidia_smi_log><gpu>'", "bad_data", "cannot read what nvidia-smi printed, at line")])
def test_a_failure_is_a_problem_and_loses_no_device(accelctl, smi, script, code, expected):
    smi.does(script)
    listing = accelctl.json("list")
    (problem,) = tool_problems(listing)
    assert pick(problem, "code", "operation") == (code, "nvidia-smi")
    assert expected in problem["message"] and len(listing["devices"]) == 1


def test_one_that_hangs_is_killed_with_its_children(accelctl, smi):
    smi.does('sleep 600 & echo $! >"$0.child"; wait')
    assert tool_problems(accelctl.json("list", "--timeout", 1))[0]["code"] == "timeout"
    child = Path("/proc") / Path(f"{smi.path}.child").read_text().strip()
    wait_for(lambda: not is_running(child))


def test_one_that_leaves_a_process_behind_is_not_waited_for(accelctl, smi):
    smi.does(f"sleep 600 &\ncat <<'END'\n{CSV}\nEND")
    assert tool_problems(accelctl.json("list", "--timeout", 86400)) == []


def test_a_missing_tool_is_a_problem_only_if_tools_were_asked_for(gpu, accelctl):
    accelctl.go_live()
    accelctl.env["PATH"] = "/usr/bin:/bin"
    accelctl.env["ACCELCTL_TOOL_NVIDIA_SMI"] = "no-such-nvidia-smi"
    assert tool_problems(accelctl.json("list")) == []
    (problem,) = tool_problems(accelctl.json("list", "--sources", "kernel,tools"))
    assert "cannot find nvidia-smi" in problem["message"]


def test_an_n300_gets_its_memory_and_a_capture_hides_its_names(tree, accelctl, tmp_path):
    tree.pci("0000:01:00.0", 0x1e52, 0x401e, 0x120000, "tenstorrent")
    chips = [{"board_info": {"bus_id": bus, "board_type": f"n300 {side}",
                             "board_id": "100014511234abcd"}}
             for bus, side in (("0000:01:00.0", "L"), ("N/A", "R"))]
    Tool(accelctl, "tt-smi").prints(json.dumps({
        "host_info": {"Hostname": "rack7-node3", "Note": socket.gethostname()},
        "device_info": chips}))
    accelctl.use_sources("kernel,tools")
    (device,) = accelctl.devices()
    assert device["memory_total_bytes"] == 24 * GIB
    assert_replay_is_the_same(accelctl, tmp_path / "capture", masked=True)
    text = (tmp_path / "capture").read_text()
    assert not any(word in text for word in ("rack7", "1234abcd", f'"{socket.gethostname()}\\"'))


def test_a_saved_file_can_be_captured(accelctl, tmp_path):
    (tmp_path / "saved").write_text(f"alice@node7:~$ nvidia-smi --query-gpu=...\n{CSV}\n")
    assert_replay_is_the_same(accelctl.elsewhere(tmp_path / "saved"), tmp_path / "it", masked=True)
    assert values(accelctl.elsewhere(tmp_path / "it").json("sample")["devices"][0])[
        "power_watts"] == 61.5
    assert not any(word in (tmp_path / "it").read_text() for word in ("alice", "node7", "1650123"))
