"""Level Zero numbers the SR-IOV functions that the host can open, although they are not listed."""

import pytest

from support.product import pick
from support.tree import drm, link


@pytest.fixture(autouse=True)
def machine(tree):
    """An integrated GPU with two functions, then two Flex cards with three each."""
    minor = 0
    for place, product, functions in [("0000:00:02", 0x46a6, 2), ("0000:1a:00", 0x56c0, 3),
                                      ("0000:2a:00", 0x56c0, 3)]:
        for number in range(functions + 1):
            device = tree.pci(f"{place}.{number}", 0x8086, product, driver="i915",
                              files=drm(minor, 128 + minor))
            minor += 1
            if not number:
                card = device
                continue
            link(device / "physfn", card)
            link(card / f"virtfn{number - 1}", device)


@pytest.mark.parametrize("devices, mask", [("0", "0"), ("1", "3"), ("0,2", "0,7")])
def test_a_job_gets_the_cards_number(accelctl, devices, mask):
    done = accelctl.run("run", "--devices", devices, "--", "printenv", "ZE_AFFINITY_MASK")
    assert done.stdout == f"{mask}\n"


@pytest.mark.parametrize("mask, pci_order, expected", [
    ("", "1", [(0, 0), (3, 1), (7, 2)]), ("", "0", [(0, 1), (4, 2), (8, 0)]),
    ("4", "0", [(0, 2)]), ("4,2,2,10", "0", [(1, 2)]), ("1", "0", [])])
def test_what_a_mask_shows(accelctl, mask, pci_order, expected):
    accelctl.env.update(ZE_AFFINITY_MASK=mask, ZE_ENABLE_PCI_ID_DEVICE_ORDER=pci_order)
    view = accelctl.json("visible")["runtimes"]["level-zero"]
    assert [pick(entry, "ordinal", "index") for entry in view["visible"]] == expected
    assert not view["note"]


def test_a_number_past_the_last_function_names_nothing(accelctl):
    accelctl.env["ZE_AFFINITY_MASK"] = "11"
    assert "names no device" in accelctl.json("visible")["runtimes"]["level-zero"]["note"]
