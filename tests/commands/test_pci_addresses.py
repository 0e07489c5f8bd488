"""An address is one number, however a source or a user spells it."""

import pytest

from support.product import pick, status
from support.tree import add_radeon, nvidia_uuid, write


@pytest.mark.parametrize("in_sysfs, in_nvml", [
    ("0000:0a:00.0", "00000000:0A:00.0"), ("0000:0a:00.0", "0000:0A:00.0"),
    ("10001:8a:00.0", "00010001:8A:00.0"), ("ffffffff:0a:00.0", "FFFFFFFF:0A:00.0")])
def test_the_kernel_and_nvml_mean_one_device(tree, accelctl, nvml, in_sysfs, in_nvml):
    """The kernel gives no UUID here, so only the address can join the two."""
    tree.pci(in_sysfs, 0x10de, 0x2330, 0x030200, "nvidia", {"numa_node": 3})
    nvml.set(count=1, pci=in_nvml)
    for words in [], ["--devices", in_sysfs], ["--devices", in_nvml]:
        assert [pick(device, "pci", "uuid", "numa_node") for device in accelctl.devices(*words)] \
            == [(in_sysfs, nvidia_uuid(0), 3)]


def test_two_domains_that_agree_in_16_bits_stay_apart(tree, accelctl, nvml):
    cards = [tree.pci(f"{domain}:8a:00.0", 0x10de, 0x2330, 0x030200, "nvidia")
             for domain in ("0001", "10001")]
    nvml.set(0, pci="00010001:8A:00.0")
    nvml.set(1, pci="00000001:8A:00.0")
    nvml.set(count=2)
    assert [device["aliases"]["nvml"] for device in accelctl.devices()] == [1, 0]

    # Beside one that sleeps, NVML is asked by address.
    write(cards[0], {"power/runtime_status": "suspended"})
    assert [status(device, "power_watts") for device in accelctl.json("sample")["devices"]] == [
        "asleep", "fresh"]


def test_kfd_finds_a_card_in_a_wide_domain(tree, accelctl):
    for node, (address, target) in enumerate([("0001:03:00.0", 100300), ("10001:03:00.0", 110000)]):
        add_radeon(tree, address)
        tree.kfd_node(node, address, gfx_target_version=target)
    assert [device["architecture"] for device in accelctl.devices()] == ["gfx1030", "gfx1100"]


def test_vmd_is_no_pcie_switch(tree, accelctl):
    vmd = ["0000:64:00.5", "pci10001:80"]
    switch = [*vmd, "10001:80:03.0", "10001:82:00.0"]
    add_radeon(tree, "10001:81:00.0", via=[*vmd, "10001:80:02.0"])
    add_radeon(tree, "10001:84:00.0", via=[*switch, "10001:83:00.0"])
    add_radeon(tree, "10001:85:00.0", via=[*switch, "10001:83:01.0"])
    assert [link["label"] for link in accelctl.json("topo")["links"][1]] == ["PHB", "X", "PIX"]
    assert accelctl.run("topo", "--tree").stdout.count("PCIe switch") == 1
