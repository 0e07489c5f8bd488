"""What a scheduler is told of GPUs that use the host's memory."""

import pytest

from support.product import pick
from support.tree import GIB, MIB, add_nvidia, add_radeon


def assert_largest_pick(accelctl, flag, gib):
    assert accelctl.run("pick", flag, f"{gib}GiB").stdout == "0\n"
    assert "too little" in accelctl.run("pick", flag, f"{gib + 1}GiB", status=1).stderr


@pytest.mark.parametrize("target, total, free", [(110501, 108, 100), (100300, 0, 0)],
                         ids=["Strix Halo", "discrete"])
def test_only_an_apu_is_picked_for_its_gtt(tree, accelctl, target, total, free):
    add_radeon(tree, files={"mem_info_vram_total": 2 * GIB, "mem_info_vram_used": GIB,
                            "mem_info_gtt_total": 108 * GIB, "mem_info_gtt_used": 8 * GIB})
    tree.kfd_node(1, "0000:03:00.0", gfx_target_version=target)
    tree.memory(125 * GIB, available=110 * GIB)
    assert_largest_pick(accelctl, "--min-memory", 2 + total)
    assert_largest_pick(accelctl, "--min-free-memory", 1 + free)


def test_a_gb10_is_picked_for_what_the_host_has_available(tree, accelctl, nvml):
    add_nvidia(tree, 0, {"device": "0x2e12"})
    tree.memory(120 * GIB, available=100 * GIB)
    nvml.set(count=1, name="NVIDIA GB10", device_id=0x2e12, memory=-1)
    assert_largest_pick(accelctl, "--min-memory", 120)
    assert_largest_pick(accelctl, "--min-free-memory", 100)


def test_an_mi300a_has_its_memory_once(tree, accelctl):
    """It has no carve-out, so the driver says 0, and KFD's bank is the host's memory again."""
    add_radeon(tree, files={"device": "0x74a0", "mem_info_vram_total": 0, "mem_info_vram_used": 0,
                            "mem_info_gtt_total": 96 * GIB, "mem_info_gtt_used": MIB})
    tree.kfd_node(1, "0000:03:00.0", memory=96 * GIB, gfx_target_version=90402)
    tree.memory(126 * GIB)
    assert pick(accelctl.devices()[0], "integrated", "memory_total_bytes",
                "usable_memory_bytes") == (True, None, 96 * GIB)


@pytest.mark.parametrize("partitions", [1, 3])
def test_each_mi300a_has_its_share_of_the_hosts_limit(tree, accelctl, partitions):
    """Each shows the limit for the whole host as its GTT. The last has no KFD node."""
    tree.memory(500 * GIB)
    for index in range(4):
        add_radeon(tree, f"0000:2{index}:00.0", {
            "device": "0x74a0", "mem_info_vram_total": 0, "mem_info_vram_used": 0,
            "mem_info_gtt_total": 480 * GIB,
            "current_compute_partition": "SPX" if partitions == 1 else "TPX"})
        for part in range(partitions if index < 3 else 0):
            tree.kfd_node(4 + index * partitions + part, f"0000:2{index}:00.{part}",
                          memory=120 * GIB // partitions, gfx_target_version=90402)
    assert [device["usable_memory_bytes"] for device in accelctl.devices()] == [
        120 * GIB] * 3 + [None]
    accelctl.run("pick", "--count", 1, "--min-memory", "400G", status=1)
