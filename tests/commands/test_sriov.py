"""SR-IOV: a card is counted once, as itself or as the virtual functions that can be used."""

import pytest

from support.product import states
from support.tree import drm, link, nvidia_address, write

CARD = nvidia_address(0)
FLEX = (0x8086, 0x56c0, 0x038000)


def add_card(tree, ids=FLEX, driver="i915", has_node=True, address=CARD):
    return tree.pci(address, *ids, driver, drm(0, 128) if has_node else {})


def add_functions(tree, card, count, ids=FLEX, driver="i915", have_nodes=True):
    functions = []
    for number in range(1, count + 1):
        address = f"{card.name[:-4]}{number // 8:02x}.{number % 8}"
        function = tree.pci(address, *ids, driver, drm(number, 128 + number) if have_nodes else {})
        link(function / "physfn", card)
        link(card / f"virtfn{number - 1}", function)
        functions.append(function)
    return functions


def listed(accelctl):
    return [device["pci"] for device in accelctl.devices()]


def notes(accelctl):
    return [line for line in accelctl.json("list")["diagnostics"] if "SR-IOV" in line]


def test_a_host_has_one_card_in_every_command(tree, accelctl):
    add_functions(tree, add_card(tree), 3)
    assert listed(accelctl) == [CARD]
    assert notes(accelctl) == [f"kernel: {CARD}: not listed: 3 of its SR-IOV virtual functions "
                               "(0000:1a:00.1 to 0000:1a:00.3), which are parts of the card"]
    assert len(accelctl.json("sample")["devices"]) == 1
    assert "accelctl.local/count=1\n" in accelctl.run("export", "labels").stdout
    for consumer in ("gres", "cdi", "docker"):
        text = accelctl.run("export", consumer).stdout
        assert "renderD128" in text and "renderD129" not in text
    accelctl.run("pick", "--count", 2, status=1)


def test_a_vgpu_host_is_sound(tree, accelctl, nvml):
    l40s = (0x10de, 0x26b9, 0x030200)
    add_functions(tree, add_card(tree, l40s, "nvidia", False), 32, l40s, "nvidia", False)
    nvml.set(count=1)
    assert listed(accelctl) == [CARD]
    assert "0000:1a:00.1" not in accelctl.run("doctor").stdout


@pytest.mark.parametrize("driver", [None, "vfio-pci"])
def test_functions_for_virtual_machines_are_not_cards(tree, accelctl, driver):
    card = add_card(tree, (0x1002, 0x74a1, 0x120000), "gim", False)
    add_functions(tree, card, 1, (0x1002, 0x74b5, 0x120000), driver, False)
    assert listed(accelctl) == [CARD]
    assert "virtual function 0000:1a:00.1" in notes(accelctl)[0]


def test_functions_stand_for_a_card_whose_driver_only_manages_them(tree, accelctl):
    card = add_card(tree, (0x1002, 0x74a1, 0x120000), "gim", False)
    functions = add_functions(tree, card, 3, (0x1002, 0x74b5, 0x120000), "amdgpu")
    write(functions[2], {"drm/renderD131/dev": None})
    (functions[2] / "drm/renderD131").rmdir()
    assert listed(accelctl) == ["0000:1a:00.1", "0000:1a:00.2"]
    about_card, about_function = notes(accelctl)
    assert "listed instead" in about_card and "0000:1a:00.3" in about_function


def test_a_tpu_is_used_through_its_virtual_function(tree, accelctl):
    card = add_card(tree, (0x1ae0, 0x006e, 0xff0000), "vfio-pci", False)
    add_functions(tree, card, 1, (0x1ae0, 0x006f, 0xff0000), "vfio-pci", False)
    assert listed(accelctl) == ["0000:1a:00.1"]


@pytest.mark.parametrize("given, expected", [
    ([130], ["0000:1a:00.2"]), ([128, 130], [CARD]), ([], [CARD])])
def test_a_container_keeps_the_function_that_it_was_given(tree, accelctl, tmp_path, given,
                                                          expected):
    add_functions(tree, add_card(tree), 3)
    tree.write({f"dev/dri/renderD{number}": "" for number in given})
    accelctl.go_live()
    assert listed(accelctl) == expected
    assert accelctl.devices()[0]["accessible"] == bool(given)
    accelctl.run("capture", "--output", tmp_path / "capture")
    assert listed(accelctl.elsewhere(tmp_path / "capture")) == expected


@pytest.mark.parametrize("card_is_there", [False, True])
def test_functions_of_no_known_accelerator_are_devices(tree, accelctl, card_is_there):
    card = add_card(tree, (0x8086, 0x1234, 0x020000), "other", False)
    add_functions(tree, card, 2)
    if not card_is_there:
        tree.unplug(card)
    assert listed(accelctl) == ["0000:1a:00.1", "0000:1a:00.2"]


def test_a_guest_lists_its_own(tree, accelctl):
    for function in range(2):
        tree.pci(f"0000:00:05.{function}", 0x1002, 0x74b5, 0x120000, "amdgpu")
    assert len(listed(accelctl)) == 2 and not notes(accelctl)


def test_a_copy_that_followed_links(tree, accelctl):
    add_card(tree)
    tree.pci("0000:1a:00.1", *FLEX, "i915", {"physfn/uevent": f"PCI_SLOT_NAME={CARD}"})
    assert listed(accelctl) == [CARD]


def test_a_library_does_not_bring_them_back(tree, accelctl, make_fake):
    card = add_card(tree)
    link(add_card(tree, address=nvidia_address(1)) / "physfn", card)
    make_fake("level-zero").set(count=2)
    for sources in ("kernel,level-zero", "level-zero"):
        assert [device["pci"] for device in accelctl.devices("--sources", sources)] == [CARD]


def test_a_watcher_does_not_lose_a_card_when_its_functions_appear(tree, accelctl):
    card = add_card(tree, driver="xe", has_node=False)
    with accelctl.watch("--fields", "temperature_celsius") as watch:
        watch.next()
        add_functions(tree, card, 1, driver="xe")
        assert states(watch.until(lambda sample: len(sample["devices"]) == 2)) == ["ok", "ok"]
