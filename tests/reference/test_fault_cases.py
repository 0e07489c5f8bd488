"""Inputs that were made after public bug reports. Their right values are model-labelled."""

import json
import tarfile

import pytest

from support.builds import run
from support.product import pick, require, values
from support.references import SHARED, header_flags
from support.tree import GIB

CASES = SHARED / "cases/faults"


@pytest.fixture
def case(accelctl, tmp_path):
    require(CASES.is_dir(), f"the cases in {CASES}")

    def machine(name, file=None):
        if file:
            return accelctl.elsewhere(CASES / name / file)
        with tarfile.open(CASES / name / "root.tar.gz") as archive:
            archive.extractall(tmp_path)
        return accelctl.elsewhere(tmp_path / "root")

    return machine


@pytest.mark.parametrize("name, file, keys, right", [
    ("sriov-intel", None, ["pci"], [("0000:00:02.0",)]),
    ("mi300a-memory", None, ["usable_memory_bytes"], [(120 * GIB,)] * 4),
    ("gaudi3-id", None, ["name", "architecture"], [("Intel Gaudi 3", "gaudi3")] * 2),
    ("hygon-dcu", None, ["vendor"], [("hygon",)]),
    ("amd-smi-apu", "static.json", ["integrated", "usable_memory_bytes"], [(True, None)]),
    ("amd-smi-generic-name", "static.json", ["name", "model"],
     [("AMD Instinct MI300X OAM", "MI300X")]),
    ("gb200-numa-list", "topo.txt", ["cpus", "numa_node"], [("0-71", 0), ("72-143", 1)])])
def test_list(case, name, file, keys, right):
    assert [pick(device, *keys) for device in case(name, file).devices()] == right


def test_a_vgpu_hosts_virtual_functions_are_not_cards(case, tmp_path):
    require(header_flags(), "the vendors' headers")
    host = case("sriov-nvidia")
    run("cc", "-shared", "-fPIC", *header_flags(), CASES / "sriov-nvidia/nvml.c", "-o",
        tmp_path / "libnvidia-ml.so.1")
    host.env["LD_LIBRARY_PATH"] = str(tmp_path)
    host.use_sources("kernel,nvml")
    labels = host.run("export", "labels", "--strict").stdout.split()
    assert "accelctl.local/count=1" in labels
    assert [label for label in labels if "/product." in label] == [
        "accelctl.local/product.NVIDIA-L40S=1"]


def test_tenstorrents_power_is_the_boards(case):
    (device,) = case("tt-board-power", "snapshot.json").json("sample")["devices"]
    assert pick(values(device), "power_watts", "power_limit_watts") == (78, 300)


@pytest.mark.parametrize("name, file", [("p100a-seven-channels", "snapshot.json"),
                                        ("laptop-link-width", "gpu.xml")])
def test_a_sound_machine_passes_doctor(case, name, file):
    machine = case(name, file)
    assert machine.devices() and json.loads(machine.run("doctor", "--json").stdout)["ok"]
