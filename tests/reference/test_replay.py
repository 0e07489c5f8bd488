"""Captures of other people's machines, and our demos."""

import subprocess
import sys

import pytest

from support.captures import assert_replay_is_the_same
from support.product import SOURCE, require
from support.references import MACHINES, SHARED, unpack


def test_there_is_a_corpus():
    require(MACHINES.is_dir(), f"the corpus in {SHARED}")
    assert list(MACHINES.glob("*.tar.gz")) and list(SHARED.glob("corpus/tools/*/*.json"))


@pytest.mark.parametrize("name", sorted(path.name[:-7] for path in MACHINES.glob("*.tar.gz")))
def test_a_corpus_machine_replays_as_it_reads(accelctl, tmp_path, name):
    accelctl.flags = ["--machine", unpack(name, tmp_path / name)]
    assert_replay_is_the_same(accelctl, tmp_path / "capture", masked=True)


def test_masking_changes_nothing_in_tools_output_but_serial_numbers(accelctl, tmp_path):
    require(MACHINES.is_dir(), f"the corpus in {SHARED}")
    for path in [*SHARED.glob("corpus/tools/*/*.xml"), *SHARED.glob("corpus/tools/*/*[!t].json")]:
        saved = accelctl.elsewhere(path)
        assert_replay_is_the_same(saved, tmp_path / "capture", masked=True,
                                  questions=[["list"], ["sample"]])
        serials = {device["board_id"] for device in saved.json("list")["devices"]}
        text = (tmp_path / "capture").read_text()
        assert not [serial for serial in serials - {None} if len(serial) > 5 and serial in text]


def test_the_demos_are_what_their_script_makes():
    subprocess.run([sys.executable, SOURCE / "demos/make.py", "--check"], check=True)
