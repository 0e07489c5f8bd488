"""256 devices and 4,096 CPUs, with no more descriptors than a login has."""

import os

import pytest

from support.machines import add_large_machine
from support.product import states, values


@pytest.fixture
def large_machine(tree, accelctl, nvml):
    add_large_machine(tree, nvml, 256)
    accelctl.prefix = ["prlimit", "--nofile=1024"]
    accelctl.flags += ["--timeout", "50"]
    return accelctl


def test_every_device_is_listed_and_read(large_machine):
    devices = large_machine.devices()
    assert len({device["id"] for device in devices}) == 256
    assert devices[-1]["cpus"] == "1792-2047,3840-4095"
    sample = large_machine.json("sample")
    assert sample["problems"] == []
    assert [values(device)["power_watts"] for device in sample["devices"][1::2]] == [36.5] * 128
    assert all("power_watts" in values(device) for device in sample["devices"])


@pytest.mark.parametrize("function", ["nvmlDeviceGetName", "nvmlDeviceGetUtilizationRates"])
def test_many_hung_devices_fit_in_memory_and_leave_the_others_alone(accelctl, nvml, function):
    """Each holds a thread, and the last GPU is asked only after all of them."""
    sound = [0, 64, 127]
    nvml.lines.update({f"{gpu}.pci": f"{gpu:08x}:01:00.0" for gpu in range(128)})
    nvml.lines.update({f"{gpu}.{function}": 0 for gpu in sound})
    nvml.set(count=128, log=0, **{function: "hang"})

    # A sanitizer's shadow memory is far past any such limit.
    if not {"ASAN_OPTIONS", "TSAN_OPTIONS"} & set(os.environ):
        accelctl.prefix = ["prlimit", f"--data={96 * 2**20}"]

    def answering(sample):
        return [device["index"] for device in sample["devices"] if values(device)]

    with accelctl.watch("--timeout", 1, "--fields", "utilization_percent", interval=0.25) as watch:
        sample = watch.until(lambda sample: answering(sample) == sound and
                             states(sample).count("unresponsive") == 125)
        assert {problem["code"] for problem in sample["problems"]} == {"timeout"}
        nvml.set(**{function: None})
        watch.until(lambda sample: len(answering(sample)) == 128 and not sample["problems"])


@pytest.mark.slow_when_sanitized
def test_a_capture_holds_them_all(large_machine, tmp_path):
    large_machine.run("capture", "--output", tmp_path / "large_machine", "--count", 1)
    replay = large_machine.elsewhere(tmp_path / "large_machine")
    assert len(replay.devices()) == 256
    assert replay.run("topo").stdout == large_machine.run("topo").stdout
