"""The processes that hold passed-through cards."""

import pytest

from support.fake_processes import add_process, enter_pid_namespace
from support.product import pick
from support.ps import ps
from support.tree import add_radeon, link

# QEMU has these too, whichever device it holds.
SHARED = ["/dev/kvm", "/dev/vfio/vfio", "/dev/iommu", "anon_inode:[vfio-device]"]


def join_group(tree, device, group):
    link(device / "iommu_group", tree.root / f"sys/kernel/iommu_groups/{group}")
    return device


def add_card(tree, bus, group, driver="vfio-pci"):
    files = {f"vfio-dev/vfio{bus}/dev": f"511:{bus}"} if "vfio" in (driver or "") else {}
    card = tree.pci(f"0000:{bus:02x}:00.0", 0x10de, 0x2330, 0x030200, driver, files)
    return join_group(tree, card, group)


@pytest.mark.parametrize("driver", ["vfio-pci", "nvgrace_gpu_vfio_pci"])
@pytest.mark.parametrize("node", ["12", "noiommu-12", "devices/vfio2"])
def test_the_holder_is_shown(tree, accelctl, node, driver):
    add_card(tree, 1, 1, driver)
    add_card(tree, 2, 12, driver)
    add_process(tree, 10, "qemu", [*SHARED, f"/dev/vfio/{node}"])
    add_process(tree, 11, "other", [*SHARED, "/dev/vfio/120", "/dev/vfio/devices/vfio12"])
    assert ps(accelctl, "device", "name", "compute", "memory_bytes", "utilization_percent") == [
        (1, "qemu", True, None, None)]
    assert not accelctl.json("ps")["partial"]


def test_a_group_gives_all_its_cards_and_a_cards_own_node_only_one(tree, accelctl):
    for bus, group in (1, 7), (2, 7), (3, 8), (4, 8):
        add_card(tree, bus, group)
    add_process(tree, 10, holds=["/dev/vfio/7"])
    add_process(tree, 11, holds=["/dev/vfio/devices/vfio4"])
    assert ps(accelctl, "device", "pid") == [(0, 10), (1, 10), (3, 11)]


def test_the_holder_of_a_virtual_function_is_on_its_card(tree, accelctl):
    card = join_group(tree, add_radeon(tree), 5)
    for number in (0, 1):
        function = tree.pci(f"0000:03:02.{number}", 0x1002, 0x73ae, driver="vfio-pci")
        link(join_group(tree, function, 20 + number) / "physfn", card)
        link(card / f"virtfn{number}", function)
    add_process(tree, 10, holds=["/dev/vfio/21"])
    assert (card.name, 10) in [(accelctl.devices()[index]["pci"], pid)
                               for index, pid in ps(accelctl, "device", "pid")]


@pytest.mark.parametrize("driver, partial", [
    ("vfio-pci", False), ("pci-stub", False), (None, False), ("pciback", True)])
def test_only_a_guest_of_xen_is_out_of_sight(tree, accelctl, driver, partial):
    add_card(tree, 1, 7, driver)
    add_process(tree, 10)
    accelctl.use_sources("kernel")
    assert pick(accelctl.json("ps"), "processes", "partial") == ([], partial)


def test_a_holder_may_be_outside_the_container_or_its_group_unknown(tree, accelctl):
    add_card(tree, 1, 7)
    tree.pci("0000:02:00.0", 0x10de, 0x2330, driver="vfio-pci")
    add_process(tree, 10)
    assert "virtual machine" in accelctl.json("ps")["partial_reason"]
    enter_pid_namespace(tree)
    assert "namespace" in accelctl.json("ps", "--devices", 0)["partial_reason"]


def test_a_capture_has_the_holder(tree, accelctl, tmp_path):
    add_card(tree, 1, 7)
    add_process(tree, 10, holds=["/dev/vfio/devices/vfio1"])
    accelctl.run("capture", "--output", tmp_path / "capture")
    assert ps(accelctl.elsewhere(tmp_path / "capture"), "device", "pid") == [(0, 10)]


def test_the_group_is_shown_where_a_card_is_passed_through(tree, accelctl):
    join_group(tree, add_radeon(tree), 5)
    assert "IOMMU" not in accelctl.run("list").stdout
    add_card(tree, 1, 77)
    heading, card, _ = accelctl.run("list").stdout.splitlines()
    assert card[heading.index("IOMMU"):].split()[0] == "77"
    assert "IOMMU group 77" in accelctl.json("doctor")["findings"][0]["cause"]
