"""256 devices and 4,096 CPUs, with no more descriptors than a login has."""

import pytest

from support.machines import add_crowd
from support.product import values


@pytest.fixture
def crowd(tree, accelctl, nvml):
    add_crowd(tree, nvml, 256)
    accelctl.prefix = ["prlimit", "--nofile=1024"]
    accelctl.flags += ["--timeout", "50"]
    return accelctl


def test_every_device_is_listed_and_read(crowd):
    devices = crowd.devices()
    assert len({device["id"] for device in devices}) == 256
    assert devices[-1]["cpus"] == "1792-2047,3840-4095"
    sample = crowd.json("sample")
    assert sample["problems"] == []
    assert [values(device)["power_watts"] for device in sample["devices"][1::2]] == [36.5] * 128
    assert all("power_watts" in values(device) for device in sample["devices"])


def test_a_capture_holds_them_all(crowd, tmp_path):
    crowd.run("capture", "--output", tmp_path / "crowd", "--count", 1)
    replay = crowd.elsewhere(tmp_path / "crowd")
    assert len(replay.devices()) == 256
    assert replay.run("topo").stdout == crowd.run("topo").stdout
