"""The processes that saved files list."""

import json
import os

import pytest

from support.product import pick
from support.saved import MIB, seed

KEYS = "device", "partition", "pid", "name", "compute", "memory_bytes"


def ps(saved, text, *words):
    return saved.holding(text).json("ps", *words)


def rows(answer):
    return [pick(process, *KEYS) for process in answer["processes"]]


def xml(processes, element="processes"):
    return (f'<nvidia_smi_log><gpu id="0000:01:00.0"><{element}>{processes}</{element}></gpu>'
            "</nvidia_smi_log>")


def xml_process(pid, name, kind="C"):
    return (f"<process_info><pid>{pid}</pid><type>{kind}</type>\n"
            f"<process_name>{name}</process_name>\n<used_memory>5 MiB</used_memory></process_info>")


def test_text(saved):
    text = seed("nvidia-smi-text/mig.txt")
    answer = ps(saved, text)
    assert rows(answer) == [(0, 0, 4100, "timeout", True, 20 * MIB),
                            (0, 1, 1, "python3", True, 1012 * MIB),
                            (1, None, 9000, "my viewer.exe", False, None)]
    assert not answer["partial"]
    assert rows(ps(saved, text, "--devices", "0.1")) == rows(answer)[1:2]
    done = saved.holding(text).run("ps")
    assert "/opt/env/bin/python3 train.py --to s3://a/b\n" in done.stdout and not done.stderr


def test_a_pid_is_never_looked_up_here(saved):
    for name in "theirs", "":
        (process,) = ps(saved, xml(xml_process(os.getpid(), name)))["processes"]
        assert pick(process, "name", "command", "local", "user", "cgroup") == (
            name or None, name or None, False, None, None)


@pytest.mark.parametrize("written, command", [
    ("sh -c a && b <in ]]>", "sh -c a && b <in ]]>"), ("a &amp;&amp; b", "a && b"),
    ("echo </process_name></nvidia_smi_log>", "echo </process_name></nvidia_smi_log>"),
    ("a\033[2Jb\uffff", "ab?"), ("x" * 5000, "x" * 4096), ("Insufficient Permissions", None)],
    ids=["raw", "escaped", "tags", "codes", "long", "denied"])
def test_a_command_line_in_xml_stays_text(saved, written, command):
    answer = ps(saved, xml(xml_process(7, written) + xml_process(8, "next")))
    assert [process["command"] for process in answer["processes"]] == [command, "next"]


def test_one_that_draws_and_computes_comes_once(saved):
    answer = ps(saved, xml(xml_process(7, "a", "C") + xml_process(7, "a", "G")))
    assert rows(answer) == [(0, None, 7, "a", True, 5 * MIB)]


def test_a_log_gives_its_last_list(saved):
    assert rows(ps(saved, xml(xml_process(7, "a")) + "\n" + xml(""))) == []


@pytest.mark.parametrize("text", [
    xml(""), "GPU 0000:01:00.0\n    Processes : None\n",
    '[{"neuron_device": 0, "neuron_processes": []}]'])
def test_an_empty_list_means_none(saved, text):
    assert saved.holding(text).run("ps").stdout == "No process is using an accelerator.\n"
    assert not ps(saved, text)["partial"]


@pytest.mark.parametrize("text", [
    xml("N/A"), xml("", "clocks"), xml(xml_process("N/A", "a")), "index, name\n0, NVIDIA A30\n",
    "GPU 0000:01:00.0\n    Processes : Insufficient Permissions\n", '[{"neuron_device": 0}]',
    "GPU 0000:01:00.0\n    Accounted Processes\n        Process ID : 7\n",
    seed("amd-smi/wrapped.json"), seed("tt-smi/n300.json")])
def test_no_list_means_unknown(saved, text):
    assert saved.holding(text).run("ps").stdout == "The processes are unknown.\n"
    assert "does not say which processes" in ps(saved, text)["partial_reason"]


def test_early_drivers_list_only_compute_processes(saved):
    for text, row in [
            (seed("nvidia-smi-text/old.txt"), (0, None, 310, "nbody", True, 67 * MIB)),
            (xml(xml_process(7, "a", ""), "compute_processes"), (0, None, 7, "a", True, 5 * MIB))]:
        answer = ps(saved, text)
        assert rows(answer) == [row] and "only compute" in answer["partial_reason"]


def test_a_truncated_list_is_partial(saved):
    text = seed("nvidia-smi-text/mig.txt")
    answer = ps(saved, text[:text.rindex("        GPU instance ID", 0, text.index("4100"))]
                + "        GPU instance ID : 1\n")
    assert [row[2] for row in rows(answer)] == [1] and "not complete" in answer["partial_reason"]


def test_amd_smi(saved):
    text = seed("amd-smi/processes.json")
    assert rows(ps(saved, text)) == [(0, None, 700, "python3", True, 8192),
                                     (0, None, 701, None, True, 4096)]
    assert "only compute" in ps(saved, text, "--devices", "1")["partial_reason"]


def neuron(*pids_by_device):
    return json.dumps([
        {"neuron_device": i, "neuron_processes": [{"pid": pid, "command": "a/b c"} for pid in pids]}
        for i, pids in enumerate(pids_by_device)])


def test_neuron_ls(saved):
    assert rows(ps(saved, neuron([], [7]))) == [(1, None, 7, "b", True, None)]


def test_pick_sees_them(saved):
    assert saved.holding(neuron([7], [])).run("pick", "--idle").stdout.strip() == "1"


def test_a_capture_of_the_file_has_them(saved, tmp_path):
    text, capture = seed("nvidia-smi-text/mig.txt"), tmp_path / "capture"
    saved.holding(text).run("capture", "--output", capture)
    replayed = saved.accelctl.elsewhere(capture).json("ps")
    assert [pick(process, "pid", "partition") for process in replayed["processes"]] == [
        (4100, 0), (1, 1), (9000, None)]
    assert "1320000000017" not in capture.read_text()


def test_the_limit(saved):
    assert len(ps(saved, neuron(range(1, 4097)))["processes"]) == 4096
    for text in neuron(range(1, 4098)), neuron(range(1, 4097), [1]):
        assert "more than 4096 processes" in saved.refusal(text)
