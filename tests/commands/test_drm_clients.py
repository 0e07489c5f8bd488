"""A DRM client is known by its device and its id together."""

from support.fake_processes import add_process, fdinfo, hold
from support.product import pick
from support.tree import MIB, add_radeon, drm

FIRST, SECOND = "/dev/dri/renderD129", "/dev/dri/renderD130"


def memory_by_process(accelctl):
    answer = accelctl.json("ps", "--interval", 0.01)
    assert answer["problems"] == []
    return [pick(process, "device", "pid", "memory_bytes") for process in answer["processes"]]


def test_one_id_on_two_devices_is_two_clients(tree, accelctl):
    add_radeon(tree)
    tree.pci("0000:0a:00.0", 0x8086, 0xe20b, driver="xe", files=drm(2, 130))
    add_process(tree, 10, holds=[(FIRST, fdinfo(7, 100)), (SECOND, fdinfo(7, 30))])
    assert memory_by_process(accelctl) == [(0, 10, 100 * MIB), (1, 10, 30 * MIB)]


def test_a_client_that_changes_between_its_descriptors_counts_once(tree, accelctl):
    add_radeon(tree)
    add_process(tree, 10, holds=[(FIRST, fdinfo(7, 100, engine_gfx="900 ns"))])
    hold(tree, 10, 4, FIRST, fdinfo(7, 101, engine_gfx="5 ns", engine_dec="1 ns"))
    assert memory_by_process(accelctl) in ([(0, 10, 100 * MIB)], [(0, 10, 101 * MIB)])
