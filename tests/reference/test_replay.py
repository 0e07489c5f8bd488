"""Captures of other people's machines, and our demos."""

import subprocess
import sys

import pytest

from support.captures import assert_replay_is_the_same
from support.product import SOURCE
from support.references import SHARED, machine_names, unpack


@pytest.mark.parametrize("name", machine_names())
def test_a_corpus_machine_replays_as_it_reads(accelctl, tmp_path, name):
    accelctl.flags = ["--machine", unpack(name, tmp_path / name)]
    assert_replay_is_the_same(accelctl, tmp_path / "capture", masked=True)


@pytest.mark.usefixtures("corpus")
def test_masking_changes_nothing_in_tools_output_but_serial_numbers(accelctl, tmp_path):
    masked = set()
    for path in SHARED.glob("corpus/tools/*/*"):
        if path.suffix not in (".xml", ".json") or path.name.endswith(".expect.json"):
            continue
        saved = accelctl.elsewhere(path)
        assert_replay_is_the_same(saved, tmp_path / "capture", masked=True,
                                  questions=[["list"], ["sample"]])
        serials = {device["board_id"] for device in saved.json("list")["devices"]
                   if len(device["board_id"] or "") > 5}
        text = (tmp_path / "capture").read_text()
        assert not [serial for serial in serials if serial in text]
        masked |= serials
    assert masked


def test_the_demos_are_what_their_script_makes():
    subprocess.run([sys.executable, SOURCE / "demos/make.py", "--check"], check=True)
