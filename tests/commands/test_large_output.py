"""Outputs that grow with the pairs of devices."""

import json
import os
import random

import pytest

from support.machines import add_large_machine
from support.tree import add_nvidia_server


def matrix_text(cells):
    names = [f"GPU{index}" for index in range(len(cells))]
    return "".join("\t".join([name, *row]) + "\n"
                   for name, row in zip(["", *names], [names, *cells]))


@pytest.mark.parametrize("command", ["list", "topo"])
@pytest.mark.parametrize("machine", ["demo:h100", "demo:sick", None])
def test_a_document_in_parts_looks_like_any_other(accelctl, command, machine):
    text = (accelctl.elsewhere(machine) if machine else accelctl).run(command, "--json").stdout
    assert text == json.dumps(json.loads(text), indent=2, ensure_ascii=False) + "\n"


@pytest.mark.slow_when_sanitized
def test_the_json_of_all_pairs_is_never_in_memory(tree, accelctl, nvml):
    """As one document it takes 128 MiB."""
    add_large_machine(tree, nvml, 256, vendors=["amd"])
    if not {"ASAN_OPTIONS", "TSAN_OPTIONS"} & set(os.environ):
        accelctl.prefix = ["prlimit", f"--data={16 * 2**20}"]
    links = accelctl.json("topo", "--isolation", "none")["links"]
    assert [len(row) for row in links] == [256] * 256


def test_each_cell_of_a_saved_matrix_with_runs(accelctl, tmp_path):
    pick = random.Random(1).choice
    cells = [["X"] * 40 for _ in range(40)]
    for row in range(40):
        for column in range(row):
            cells[row][column] = cells[column][row] = pick(
                ["NV1", "NV2", "NV2", "NV2", "SYS", "SYS", "PIX", "N/A"])
    (tmp_path / "saved").write_text(matrix_text(cells))
    links = accelctl.elsewhere(tmp_path / "saved").json("topo")["links"]
    assert [[each["label"].replace("?", "N/A") for each in row] for row in links] == cells


def test_every_pair_that_cuda_reports_is_found(tree, accelctl, make_fake):
    add_nvidia_server(tree)
    make_fake("nvml"), make_fake("cuda")
    accelctl.go_live()
    accelctl.env["CUDA_VISIBLE_DEVICES"] = "5,0,7,2,1"
    devices = accelctl.devices("--fields", "aliases,peers")
    seen = [index for index, device in enumerate(devices) if device["aliases"]["cuda"] is not None]
    assert len(seen) == 5
    for index in seen:
        assert [(peer["index"], peer["access"]) for peer in devices[index]["peers"]] == [
            (other, other // 4 == index // 4) for other in seen if other != index]
