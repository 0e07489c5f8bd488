"""The use of a whole device on a system on a chip, and of AMD's NPU."""

import json

import pytest

from support.fake_processes import (add_process, enter_pid_namespace, fdinfo, hold,
                                    remove_process)
from support.product import pick, status
from support.tree import drm, link, write

NODE = "/dev/dri/renderD128"
USE = "utilization_percent"


def use_of(sample):
    return pick(sample["devices"][0]["metrics"][USE], "status", "value")


@pytest.fixture
def mali(tree):
    return tree.platform("ff9a0000.gpu", "panfrost", {
        "of_node/compatible": b"arm,mali-t860\0", **drm(1, 128)})


def client(number, fragment, vertex=0):
    return fdinfo(number, engine_fragment=f"{fragment} ns", engine_vertex=f"{vertex} ns")


def busy_seconds(watch, before):
    """The work that the next samples show, in all. Each one's rate is since the one before."""
    total = 0
    for _ in range(4):
        after = watch.next()
        total += use_of(after)[1] / 100 * (after["time"] - before["time"])
        before = after
    return total


@pytest.mark.usefixtures("mali")
def test_clients_are_summed_once_each_and_the_busiest_engine_counts(tree, accelctl):
    add_process(tree, 1, "init")
    add_process(tree, 41, holds=[(NODE, client(7, 10**12))])
    add_process(tree, 42, holds=[(NODE, client(7, 10**12)), (NODE, client(8, 0))])
    add_process(tree, 43, holds=[("/dev/dri/card1", client(9, 0))])
    with accelctl.watch(interval=0.3) as watch:
        before = watch.until(lambda sample: use_of(sample) == ("fresh", 0))
        for pid in (41, 42):
            hold(tree, pid, 3, NODE, client(7, 10**12 + 40 * 10**6))
        hold(tree, 42, 4, NODE, client(8, 20 * 10**6, vertex=10**6))
        hold(tree, 43, 3, NODE, client(9, 30 * 10**6))
        assert busy_seconds(watch, before) == pytest.approx(0.09, rel=0.3)

        # The sum does not fall, and so start again, when a client ends.
        remove_process(tree, 41)
        remove_process(tree, 42)
        assert [use_of(watch.next()) for _ in range(2)] == [("fresh", 0)] * 2


@pytest.mark.usefixtures("mali")
def test_no_sum_is_given_where_it_could_be_short(tree, accelctl):
    assert use_of(accelctl.json("sample")) == ("unsupported", None)
    add_process(tree, 1, "init")
    assert use_of(accelctl.json("sample")) == ("fresh", 0)

    # With profiling off, or under lima, a client has no engines.
    add_process(tree, 41, holds=[(NODE, fdinfo(7, 64))])
    assert use_of(accelctl.json("sample")) == ("unsupported", None)
    hold(tree, 41, 3, NODE)
    assert use_of(accelctl.json("sample")) == ("unsupported", None)
    hold(tree, 41, 3, NODE, client(7, 5))
    assert use_of(accelctl.json("sample")) == ("fresh", 0)
    enter_pid_namespace(tree)
    assert use_of(accelctl.json("sample")) == ("denied", None)


@pytest.mark.usefixtures("mali")
def test_a_capture_keeps_the_sum_and_every_devices_processes(tree, accelctl, tmp_path):
    tree.platform("ffa00000.gpu", "panfrost", {
        "of_node/compatible": b"arm,mali-t860\0", **drm(2, 129)})
    add_process(tree, 41, holds=[(NODE, client(7, 5))])
    add_process(tree, 42, holds=[("/dev/dri/renderD129", fdinfo(8, 64))])
    accelctl.run("capture", "--output", tmp_path / "capture", "--interval", 0.02)
    replay = accelctl.elsewhere(tmp_path / "capture")
    assert [status(device, USE) for device in replay.json("sample")["devices"]] == [
        "fresh", "unsupported"]
    assert [process["pid"] for process in replay.json("ps")["processes"]] == [41, 42]


@pytest.mark.parametrize("owner", ["msm_dpu", "mdp4"])
def test_adreno_has_the_nodes_of_its_display_controller(tree, accelctl, owner):
    tree.platform("3d00000.gpu", "adreno", {})
    for name, driver, card, render in [("vgem", "vgem", 0, 128), ("ae01000.dpu", owner, 1, 129)]:
        device = tree.platform(name, driver, drm(card, render))
        link(tree.root / f"sys/class/drm/renderD{render}", device / f"drm/renderD{render}")
        link(device / f"drm/renderD{render}/device", device)
    add_process(tree, 41, holds=[("/dev/dri/renderD129", fdinfo(3, engine_gpu="5 ns"))])
    assert accelctl.devices()[0]["nodes"] == ["/dev/dri/renderD129", "/dev/dri/card1"]
    assert accelctl.readings() == {USE: 0}
    assert [process["pid"] for process in accelctl.json("ps")["processes"]] == [41]


def test_videocore_is_read_from_its_queues_on_their_own_clock(tree, accelctl):
    def queues(seconds, **busy):
        return {"gpu_stats": "queue\ttimestamp\tjobs\truntime\n" + "\n".join(
            f"{name}\t{seconds * 10**9}\t12\t{busy.get(name, 0) * 10**7}"
            for name in ("bin", "render", "tfu", "csd", "cache_clean", "cpu"))}

    device = tree.platform("fec00000.v3d", "v3d", {**drm(1, 128), **queues(50)})
    with accelctl.watch() as watch:
        watch.next()
        write(device, queues(52, bin=20, render=70, cpu=190))
        sample = watch.until(lambda sample: use_of(sample)[1])
    assert use_of(sample)[1] == pytest.approx(35)
    assert {part["label"]: part["value"] for part in sample["devices"][0]["metrics"][USE][
        "instances"]} == {"bin": 10, "render": 35, "tfu": 0, "csd": 0, "cache_clean": 0}


def test_rockchips_npu_has_its_own_thermal_zone(tree, accelctl):
    tree.platform("fdab0000.npu", "RKNPU", {"of_node/compatible": b"rockchip,rk3588-rknpu\0",
                                            "devfreq/fdab0000.npu/cur_freq": 10**9})
    for zone, (name, value) in enumerate([("gpu-thermal", 70000), ("npu-thermal", 41000)]):
        tree.write({f"sys/class/thermal/thermal_zone{zone}/type": name,
                    f"sys/class/thermal/thermal_zone{zone}/temp": value})
    assert accelctl.readings() == {"temperature_celsius": 41, "clock_mhz": 1000}


def test_rockets_cores_share_a_node(tree, accelctl):
    tree.platform("rknn", None, {"accel/accel0/dev": "261:0"})
    for core in "fdab0000.npu", "fdac0000.npu":
        tree.platform(core, "rocket", {"of_node/compatible": b"rockchip,rk3588-rknn-core\0"})
    assert [device["nodes"] for device in accelctl.devices()] == [["/dev/accel/accel0"]]


@pytest.mark.parametrize("answers, expected", [
    ({"columns": 8, "busiest": 63}, ("fresh", 63)),
    ({"columns": 40, "busiest": 63}, ("fresh", 63)),
    ({"columns": 8, "busiest": 65535}, ("unavailable", None)),
    ({"columns": 0}, ("unsupported", None)),
    ({"old": 1}, ("unsupported", None))])
def test_amds_npu_is_as_busy_as_its_busiest_column(tree, accelctl, tmp_path, answers, expected):
    tree.pci("0000:c5:00.1", 0x1022, 0x17f0, 0x118000, "amdxdna", {"accel/accel0/dev": "261:0"})
    tree.node("/dev/accel/accel0", xdna=1, **answers)
    accelctl.run("capture", "--output", tmp_path / "capture", "--interval", 0)
    for product in (accelctl, accelctl.elsewhere(tmp_path / "capture")):
        sample = json.loads(product.run("sample", "--json", "--strict").stdout)
        assert use_of(sample) == expected
