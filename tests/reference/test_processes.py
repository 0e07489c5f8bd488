"""Real drivers' fdinfo, and one whose read never returns."""

import pytest

from support.fake_processes import add_process, fdinfo
from support.product import pick
from support.references import SHARED
from support.stuck import stuck
from support.tree import MIB, add_radeon, drm

RENDER = "/dev/dri/renderD129"
KIB = 1024


@pytest.mark.parametrize("sample, memory, compute", [
    ("amdgpu", 44564 * KIB, True), ("amdxdna-synthetic", 8 * MIB, True),
    ("i915-arc", 19848 * KIB, False), ("i915-doc", None, False), ("msm", None, False),
    ("panfrost-doc", 36496 * KIB, False), ("xe-doc", 23992 * KIB, False)])
def test_the_corpus(tree, accelctl, corpus, sample, memory, compute):
    file = SHARED / f"corpus/fragments/fdinfo/{sample}.txt"
    driver, node = sample.split("-")[0], RENDER
    if driver == "amdgpu":
        add_radeon(tree)
    elif driver == "amdxdna":
        tree.pci("0000:03:00.0", 0x1022, 0x1502, 0x118000, driver, {"accel/accel0/dev": "261:0"})
        node = "/dev/accel/accel0"
    elif driver in ("i915", "xe"):
        tree.pci("0000:0a:00.0", 0x8086, 0x56a0, driver=driver, files=drm(1, 129))
    else:
        tree.platform("1000.gpu", driver.replace("msm", "adreno"), drm(1, 129))
    add_process(tree, 10, holds=[(node, file.read_text())] * 2)
    (process,) = accelctl.json("ps")["processes"]
    assert pick(process, "memory_bytes", "utilization_percent", "compute") == (memory, 0, compute)


def test_a_stuck_fdinfo_costs_only_its_device(tree, accelctl, tmp_path):
    add_radeon(tree)
    tree.pci("0000:0a:00.0", 0x8086, 0x56a0, driver="i915", files=drm(2, 130))
    file = add_process(tree, 10, holds=[RENDER] * 20) / "fdinfo/3"
    add_process(tree, 11, holds=[("/dev/dri/renderD130", fdinfo(1, 5))])
    with stuck(accelctl, file, tmp_path):
        answer = accelctl.json("ps", "--timeout", 1)
    assert [pick(process, "pid", "memory_bytes", "command") for process in answer["processes"]] == [
        (10, None, None), (11, 5 * MIB, None)]
    assert [pick(problem, "device", "operation") for problem in answer["problems"]] == [
        (0, "/proc/10/fdinfo/3")]
