"""--wake, which 'run' implies. A tree's runtime_status stays "suspended", whatever is asked."""

import pytest

from support.jobs import holding
from support.opens import files_opened
from support.processes import wait_for
from support.product import states
from support.tree import MIB, add_nvidia, add_radeon, drm, nvidia_uuid

ASLEEP = {"power/runtime_status": "suspended", "power/control": "auto"}


@pytest.fixture
def laptop(tree, nvml):
    """An APU with enough shared memory for most jobs, and a GeForce that sleeps."""
    tree.write({"proc/meminfo": f"MemTotal: {32 * 2**20} kB\nMemAvailable: {24 * 2**20} kB"})
    tree.pci("0000:05:00.0", 0x1002, 0x15bf, driver="amdgpu", files={
        **drm(1, 129), "mem_info_vram_total": 512 * MIB, "mem_info_gtt_total": 16384 * MIB,
        "gpu_metrics": bytes([120, 0, 2, 1]).ljust(120, b"\xff")})
    gpu = add_nvidia(tree, 0, ASLEEP)
    (gpu / "device").write_text("0x28e0\n")
    nvml.set(count=1, device_id=0x28e0, name="NVIDIA GeForce RTX 4060 Laptop GPU", utilization=0)


def test_a_listing_wakes_only_when_told(accelctl, nvml, laptop):
    asleep = accelctl.devices()[1]
    assert (asleep["state"], asleep["memory_total_bytes"], nvml.calls()) == ("asleep", None, [])
    woken = accelctl.devices("--wake")[1]
    assert (woken["state"], woken["id"]) == ("ok", nvidia_uuid(0)) and woken["memory_total_bytes"]


def test_a_job_gets_the_discrete_gpu(accelctl, laptop):
    assert accelctl.json("pick", "--min-memory", "6G")["indexes"] == [0]
    assert accelctl.json("pick", "--min-memory", "6G", "--wake")["indexes"] == [1]
    assert accelctl.run("run", "--min-memory", "6G", "--", "printenv", "CUDA_VISIBLE_DEVICES"
                        ).stdout == nvidia_uuid(0) + "\n"


def test_a_job_that_names_another_gpu_wakes_none(accelctl, nvml, laptop):
    accelctl.run("run", "--devices", 0, "--", "true")
    assert nvml.calls() == []


def test_a_job_on_another_gpu_lets_it_sleep_again(accelctl, nvml, laptop):
    with holding(accelctl, "--vendor", "amd"):
        wait_for(lambda: nvml.functions()[-1:] in (["nvmlShutdown"], []))


def test_an_idle_gpu_keeps_its_readings(accelctl, nvml, laptop):
    """Without --wake, NVML is released after two idle seconds."""
    accelctl.run("sample", "--wake", "--count", 5, "--interval", 0.7)
    assert nvml.functions().count("nvmlDeviceGetUtilizationRates") == 5
    assert nvml.functions().count("nvmlInit_v2") == 1


def test_a_card_is_resumed_before_its_sensors_are_read(tree, accelctl):
    """Since Linux 6.13, amdgpu's sensors fail while the card sleeps, and do not wake it."""
    card = add_radeon(tree, files={**ASLEEP, "current_link_speed": "16.0 GT/s PCIe"})
    with files_opened(card) as files:
        assert accelctl.readings("--wake", "--fields", "power_watts")["power_watts"]
    assert card / "current_link_speed" in files


def test_a_capture_shows_what_was_awake(accelctl, laptop, tmp_path):
    for flags, state in (([], "asleep"), (["--wake"], "ok")):
        accelctl.run("capture", "--output", tmp_path / state, *flags)
        for replay_flags in ([], ["--wake"]):
            replayed = accelctl.elsewhere(tmp_path / state).json("sample", *replay_flags)
            assert states(replayed) == ["ok", state] and replayed["problems"] == []
