"""Saved output of amd-smi, tt-smi and neuron-ls."""

import json

import pytest

from support.product import pick
from support.saved import seed
from support.tree import GIB, MIB


def test_amd_smi(saved):
    text = seed("amd-smi/wrapped.json")
    (device,) = saved.devices(text)
    assert pick(device, "vendor", "name", "pci", "uuid", "architecture", "driver_version",
                "numa_node", "cpus") == ("amd", "AMD Instinct MI250X", "0000:c1:00.0",
                                         "GPU-0123456789abcdef", "gfx90a", "6.8.0-1-generic", 3,
                                         "0,2,64-65")
    assert saved.readings(text) == [{
        "memory_total_bytes": 65520 * MIB, "power_limit_watts": 500, "clock_mhz": 800,
        "pcie_max_generation": 4, "pcie_max_width_lanes": 16}]


@pytest.mark.parametrize("vram, size", [
    ({"vram_size_mb": 8176}, 8176 * MIB), ({"size": "8176 MB"}, 8176 * MIB),
    ({"size": {"value": "N/A", "unit": "MB"}}, None), ("N/A", None), ({"size": 0}, None),
    ({"size": 2**70}, None)])
def test_amd_smis_forms_of_memory(saved, vram, size):
    entry = {"gpu": 0, "asic": {"market_name": "0x73ff"}, "board": {"product_name": "Navi"},
             "vram": vram}
    assert pick(saved.devices(json.dumps(entry))[0], "name", "memory_total_bytes") == ("Navi", size)


@pytest.mark.parametrize("affinity, node", [(3, 3), ("3", 3), (-1, None), ("-1", None), ("N/A", 1)])
def test_amd_smis_forms_of_affinity(saved, affinity, node):
    entry = {"gpu": 0, "asic": {"market_name": "Navi"}, "numa": {"node": 1, "affinity": affinity}}
    assert saved.devices(json.dumps(entry))[0]["numa_node"] == node


@pytest.mark.parametrize("market, board, name", [
    ("AMD Radeon Graphics", "AMD Instinct MI999", "AMD Instinct MI999"),
    ("AMD Radeon Graphics", "N/A", "AMD Radeon Graphics"),
    ("AMD Radeon RX 6600", "Navi 23", "AMD Radeon RX 6600")])
def test_the_boards_name_replaces_a_generic_one(saved, market, board, name):
    entry = {"gpu": 0, "asic": {"market_name": market}, "board": {"product_name": board}}
    assert saved.devices(json.dumps(entry))[0]["name"] == name


@pytest.mark.parametrize("target, integrated", [
    ("gfx1151", True), ("gfx90a", False), ("N/A", None)])
def test_amd_smis_target_identifies_an_apu(saved, target, integrated):
    entry = {"gpu": 0, "asic": {"target_graphics_version": target}}
    assert saved.devices(json.dumps(entry))[0]["integrated"] is integrated


@pytest.mark.parametrize("device_id, target, size, memory", [
    ("0x1586", "gfx1151", 512, (512 * MIB, None, None)),
    ("0x74a0", "gfx942", 122880, (None, 120 * GIB, 120 * GIB))])
def test_an_apus_memory(saved, device_id, target, size, memory):
    entry = {"gpu": 0, "asic": {"device_id": device_id, "target_graphics_version": target},
             "vram": {"size": size}}
    assert pick(saved.devices(json.dumps(entry))[0], "memory_total_bytes",
                "shared_memory_total_bytes", "usable_memory_bytes") == memory


def amd_functions(sizes, name="AMD Instinct MI300X"):
    return json.dumps([{"gpu": i, "asic": {"market_name": name}, "vram": {"size": size},
                        "bus": {"bdf": f"0000:05:00.{i}"}} for i, size in enumerate(sizes)])


@pytest.mark.parametrize("sizes, whole, part", [
    ([24576] * 8, 192 * GIB, 24 * GIB), ([196608] * 8, 192 * GIB, None),
    ([196608] + ["N/A"] * 7, 192 * GIB, None), ([49152] * 8, None, None)])
def test_amd_smis_partitions_are_one_device(saved, sizes, whole, part):
    (device,) = saved.devices(amd_functions(sizes))
    assert pick(device, "pci", "memory_total_bytes") == ("0000:05:00.0", whole)
    assert [each["memory_total_bytes"] for each in device["partitions"]] == [part] * 8


def test_virtual_functions_are_devices(saved):
    assert len(saved.devices(amd_functions([24576] * 2, "AMD Instinct MI300X VF"))) == 2


def test_amd_smis_processors_are_skipped(saved):
    (device,) = saved.devices(seed("amd-smi/partitions.json"))
    assert len(device["partitions"]) == 2


def test_a_remote_chip_is_added_to_the_local_one(saved):
    text = seed("tt-smi/n300.json")
    (device,) = saved.devices(text)
    assert pick(device, "name", "pci", "board_id", "architecture", "driver_version") == (
        "n300", "0000:31:00.0", "100014500000001", "wormhole", "2.1.0")
    assert saved.readings(text) == [{
        "memory_total_bytes": 24 * GIB, "power_watts": 25, "power_limit_watts": 170,
        "temperature_celsius": 61.5, "clock_mhz": 500, "fan_rpm": 2000, "pcie_width_lanes": 16}]


A, B = "0000:01:00.0", "0000:02:00.0"


@pytest.mark.parametrize("chips, devices", [
    ([("n300", "1", "N/A"), ("n300", "2", B), ("n300", "1", A), ("n300", "2", "N/A")],
     [(A, 24), (B, 24)]),
    ([("n300", "1", None), ("n150", "2", None), ("n300", "1", None)], [(None, 24), (None, 12)]),
    ([("n300 L", "1", A), ("n300 R", "1", A)], [(A, 24)]),
    ([("p300a", "1", A), ("p300a", "1", B)], [(A, 32), (B, 32)]),
    ([("tt-galaxy-wh L", "1", None)] * 2, [(None, 12)] * 2),
    ([("n150", "N/A", None)] * 2, [(None, 12)] * 2),
    ([("n300 R", "1", "N/A")], [(None, 12)]),
    ([("z9 L", "1", A), ("z9 R", "1", "N/A"), ("p1500", "2", B)], [(A, None), (B, None)]),
])
def test_which_chips_make_a_device(saved, chips, devices):
    text = json.dumps({"device_info": [
        {"board_info": dict(zip(("board_type", "board_id", "bus_id"), chip))} for chip in chips]})
    assert [pick(device, "pci", "memory_total_bytes") for device in saved.devices(text)] == [
        (pci, gib and gib * GIB) for pci, gib in devices]


def tt_chip(kind, address, board_power="N/A", limit="300", **raw):
    return {"board_info": {"board_type": kind, "board_id": "1", "bus_id": address},
            "telemetry": {"power": " 30.0", "board_power": board_power}, "smbus_telem": raw,
            "limits": {"tdp_limit": "150", "board_power_limit": limit}}


@pytest.mark.parametrize("chips, watts", [
    ([tt_chip("p150a", A, " 78.0")], [(78, 300)]),
    ([tt_chip("p150a", A, " 78.0", 0)], [(78, None)]),
    ([tt_chip("p150a", A, INPUT_POWER="0x4e")], [(78, 300)]),
    ([tt_chip("p150a", A)], [(30, 150)]),
    ([tt_chip("p150a", A, "  0.0")], [(30, 150)]),
    ([tt_chip("n300 L", A, " 90.0"), tt_chip("n300 R", "N/A", " 90.0")], [(90, 300)]),
    ([tt_chip("p300a", A, " 90.0"), tt_chip("p300a", B, " 90.0")], [(30, 150)] * 2)])
def test_the_boards_power_counts_once_and_with_its_own_limit(saved, chips, watts):
    assert [(device["power_watts"], device.get("power_limit_watts"))
            for device in saved.readings(json.dumps({"device_info": chips}))] == watts


@pytest.mark.parametrize("kind, status, enabled, health", [
    ("p100a", "0x54555455", "0xef", "ok"), ("p100a", "0x5455", "0xef", "ok"),
    ("p100a", "0x54555455", None, "ok"), ("p150a", "0x55555555", "0xff", "ok"),
    ("p100a", "0x54555455", "0xff", "degraded"), ("p100a", "0x54555456", "0xef", "degraded"),
    ("p100a", "0x54575455", "0xef", "degraded"), ("p100a", "0x54545455", "0xef", "degraded"),
    ("p100a", "0x54545454", "0xee", "degraded"), ("p150a", "0x54555455", "0xef", "degraded"),
    ("p100a", None, "0xef", "degraded"), ("n150 L", "0x5555", None, "degraded")])
def test_the_channels_overrule_dram_status(saved, kind, status, enabled, health):
    chip = tt_chip(kind, A, DDR_STATUS=status, ENABLED_GDDR=enabled)
    chip["board_info"]["dram_status"] = False
    assert saved.devices(json.dumps({"device_info": [chip]}))[0]["health"] == health


def test_neuron_ls(saved):
    text = seed("neuron-ls/ring.json")
    keys = "vendor", "name", "pci", "cpus", "numa_node", "nodes", "memory_total_bytes"
    assert [pick(device, *keys) for device in saved.devices(text)] == [
        ("aws", "AWS Inferentia2", "0000:10:1c.0", "0-23", 0, ["/dev/neuron0"], 32 * GIB),
        ("aws", "AWS accelerator", "0000:10:1d.0", None, None, ["/dev/neuron1"], 32 * GIB)]
    wrapped = f'{{"instance_type": "trn1n.32xlarge", "mlas": {text}}}'
    assert saved.devices(wrapped)[1]["name"] == "AWS Trainium"
