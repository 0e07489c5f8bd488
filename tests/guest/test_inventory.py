"""A sound machine, beside what lspci and lstopo say of it."""

import itertools
import shlex
from xml.etree import ElementTree

import pytest

from machine import CARDS, GPU0, GPU1, GPU2, GPU3, H100, by_address
from support.hwloc import ancestries, class_in_hwloc
from support.product import pick, values
from support.tree import GIB, MIB

NETWORK_CARD = "0000:45:00.0"


def test_list_agrees_with_lspci(guest):
    records = guest.run("lspci -Dnvmm").split("\n\n")
    theirs = [dict(line.split(":\t") for line in record.splitlines()) for record in records]
    listing = guest.json("list")
    assert listing["problems"] == []
    assert [pick(device, "pci", "pci_vendor_id", "pci_device_id", "numa_node", "iommu_group")
            for device in listing["devices"]] == [
        (card["Slot"], card["Vendor"], card["Device"], int(card["NUMANode"]),
         int(card["IOMMUGroup"])) for card in theirs if card["Vendor"] in ("1002", "10de")]
    assert [pick(device, "state", "memory_total_bytes", "cpus")
            for device in listing["devices"]] == [
        *[("ok", 24 * GIB, "0")] * 3, ("ok", 24 * GIB, None), ("passthrough", None, None)]


def test_topo_agrees_with_lstopo(guest):
    xml = guest.run("lstopo-no-graphics --whole-io --of xml -")
    machine = ElementTree.fromstring(xml).find("object")
    theirs = dict(ancestries(machine))
    topo = guest.json("topo")
    devices = by_address(topo)
    assert list(devices) == CARDS
    for card in GPU0, GPU1, GPU2, GPU3:
        nodes = machine.findall(f".//object[@pci_busid='{card}']/object")
        assert set(devices[card]["nodes"]) == {f"/dev/dri/{node.get('name')}" for node in nodes}

    def expected(one, other):
        """hwloc places a device by its CPUs, and so cannot place one on a node that has none."""
        if (one in (GPU3, H100)) != (other in (GPU3, H100)):
            return "SYS"
        return class_in_hwloc(theirs[one], theirs[other])

    ours = {(a, b): topo["links"][devices[a]["index"]][devices[b]["index"]]["pcie_path"]
            for a, b in itertools.permutations(CARDS, 2)}
    assert ours == {pair: expected(*pair) for pair in ours}
    assert set(ours.values()) == {"PIX", "PHB", "SYS"}
    for card, device in devices.items():
        assert [pick(each, "name", "path") for each in device["interfaces"]] == [
            ("eth0", expected(card, NETWORK_CARD))]


def test_sample_has_the_drivers_readings(guest):
    sample = guest.json("sample")
    assert sample["problems"] == []
    for card in GPU0, GPU1, GPU2, GPU3:
        assert pick(values(by_address(sample)[card]), "utilization_percent", "memory_used_bytes",
                    "temperature_celsius", "power_watts") == (42, 3 * GIB, 55, 120)
    assert values(by_address(sample)[H100]) == {}


def test_ps_has_the_clients_figures(guest):
    with guest.client(GPU1) as pid:
        answer = guest.json("ps --interval 1")
    (process,) = answer["processes"]
    assert pick(process, "pid", "device", "user", "command", "cgroup", "memory_bytes") == (
        pid, 1, "root", "sleep infinity", "/system.slice/agent.service", 256 * MIB)
    assert process["compute"] and process["utilization_percent"] == pytest.approx(25, abs=3)
    assert pick(answer, "partial", "problems") == (False, [])


def test_doctor_finds_nothing_wrong(guest):
    assert guest.findings(status=0) == []


def test_a_capture_replays_on_the_host(guest, accelctl, tmp_path):
    def without_time(answer):
        return {key: value for key, value in answer.items() if key != "time"}

    file = tmp_path / "capture.jsonl"
    with guest.client(GPU2):
        file.write_text(guest.run("accelctl capture --output -") + "\n")
        replay = accelctl.elsewhere(file)
        for words in "list", "sample", "topo", "ps --fields pid,device,name,cgroup,memory_bytes":
            assert without_time(replay.json(*shlex.split(words))) == without_time(guest.json(words))
    assert len(replay.json("ps")["processes"]) == 1 and replay.json("doctor")["ok"]
