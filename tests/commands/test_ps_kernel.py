"""Processes as the kernel tells of them: fdinfo, KFD and the holders of nodes."""

import json

import pytest

from support.fake_processes import add_kfd_process, add_process, enter_pid_namespace, fdinfo, hold
from support.opens import files_opened
from support.processes import wait_for
from support.ps import RENDER, add_rocm_card, pids, ps, usage, watch
from support.tree import GIB, MIB, add_nvidia_server, add_radeon, drm, nvidia_address, write


def add_xe(tree):
    return tree.pci(nvidia_address(0), 0x8086, 0xe20b, driver="xe",
                    files={**drm(1, 129), "power/runtime_status": "active"})


def test_a_client_counts_once(tree, accelctl):
    add_radeon(tree)
    shared = (RENDER, fdinfo(7, 100))
    add_process(tree, 1, "systemd", [shared], parent=0)
    add_process(tree, 20, "child", [shared, (RENDER, fdinfo(8, 5))], parent=500, start=900)
    add_process(tree, 500, "parent", [shared, shared, ("/dev/dri/card1", fdinfo(9, 1))])
    add_process(tree, 600, "innocent", ["/dev/dri/renderD1290", "/tmp/dev/dri/renderD129"])
    assert ps(accelctl, "name", "memory_bytes", "utilization_percent") == [
        ("systemd", 0, 0), ("child", 5 * MIB, 0), ("parent", 101 * MIB, 0)]


def test_kfd_and_fdinfo_count_once(tree, accelctl):
    add_rocm_card(tree)
    client = (RENDER, fdinfo(7, 1000))
    add_process(tree, 10, "launcher", [client])
    add_process(tree, 11, "trainer", ["/dev/kfd", client], parent=10)
    add_process(tree, 12, "passer-by", ["/dev/kfd", (RENDER, fdinfo(8, 0))])
    add_kfd_process(tree, 11, {1: 1024})
    add_kfd_process(tree, 12, {1: 0})
    assert ps(accelctl, "pid", "compute", "memory_bytes", "utilization_percent") == [
        (10, False, 0, 0), (11, True, GIB, None), (12, False, 0, 0)]


@pytest.mark.parametrize("pasid", [0, 32770])
def test_kfd_in_a_container(tree, accelctl, pasid):
    add_rocm_card(tree)
    enter_pid_namespace(tree)
    add_process(tree, 7, "trainer", ["/dev/kfd", (RENDER, fdinfo(1, 1000, pasid=32770))])
    add_kfd_process(tree, 7, {1: 4096}, pasid and pasid + 1)
    add_kfd_process(tree, 9000, {1: 1024}, pasid)
    assert ps(accelctl, "pid", "name", "memory_bytes") == [(7, "trainer", GIB), (7, None, 4 * GIB)]
    assert "namespace" in accelctl.json("ps")["partial_reason"]


def test_amd_partitions(tree, accelctl):
    add_radeon(tree, files={"current_compute_partition": "DPX"})
    for function in (0, 1):
        tree.kfd_node(1 + function, f"0000:03:00.{function}", 8 * GIB,
                      drm_render_minor=129 + function)
    add_process(tree, 10, holds=["/dev/kfd", ("/dev/dri/renderD130", fdinfo(1, 64))])
    add_process(tree, 11, holds=[(RENDER, fdinfo(2, 3))])
    add_kfd_process(tree, 10, {1: 0, 2: 64})
    assert ps(accelctl, "pid", "partition", "memory_bytes") == [(11, 0, 3 * MIB), (10, 1, 64 * MIB)]
    for selector, pid in ("0.0", 11), ("0.1", 10):
        assert ps(accelctl, "pid", flags=["--devices", selector]) == [(pid,)]
    assert [row[5] for row in usage(accelctl, "pid", 10, sources="kernel")] == [1, 0, 1, 1]


def xe_client(client, total, **cycles):
    return fdinfo(client, 1, engine_capacity_ccs=4,
                  **{f"cycles_{name}": count for name, count in cycles.items()},
                  **{f"total_cycles_{name}": total for name in cycles})


def test_xe_cycles_and_a_counter_that_dips(tree, accelctl):
    add_xe(tree)
    add_process(tree, 10, holds=[(RENDER, xe_client(1, 1000, rcs=0, ccs=0))])
    with watch(accelctl) as lines:
        lines.next()
        for total, ccs, percent in (2000, 2000, 50), (3000, 1900, 0), (4000, 3000, 25):
            hold(tree, 10, 3, RENDER, xe_client(1, total, rcs=0, ccs=ccs))
            answer = lines.until(lambda a: a["processes"][0]["utilization_percent"] == percent)
    assert answer["processes"][0]["compute"]


def test_nanoseconds_and_capacity_in_a_capture(tree, accelctl, tmp_path):
    """A capture's clocks can be set, so the rates are exact."""
    add_radeon(tree)
    later = {(10, 3): fdinfo(1, engine_gfx="300000000 ns", engine_dec="400000000 ns"),
             (10, 4): fdinfo(2, engine_gfx="200000000 ns"),
             (11, 3): fdinfo(3, engine_enc="500000000 ns", engine_capacity_enc=2)}
    add_process(tree, 10, holds=[(RENDER, fdinfo(1, engine_gfx="0 ns")), (RENDER, fdinfo(2))])
    add_process(tree, 11, holds=[(RENDER, fdinfo(3, engine_enc="0 ns", engine_capacity_enc=2))])
    file = tmp_path / "capture.jsonl"
    accelctl.run("capture", "--output", file)
    assert ps(accelctl.elsewhere(file), "utilization_percent") == [(None,), (None,)]

    *records, end = map(json.loads, file.read_text().splitlines())
    first = {record.get("ask"): record.get("values") for record in records}
    records.append({"reading": 2})
    for (pid, fd), text in later.items():
        path = f"/proc/{pid}/fdinfo/{fd}"
        records += [{"ask": f"read {path}", "values": [text]},
                    {"ask": f"clock {path}", "values": [first[f"clock {path}"][0] + 10**9]}]
    file.write_text("".join(json.dumps(record) + "\n" for record in [*records, end]))
    assert ps(accelctl.elsewhere(file), "utilization_percent") == [(50,), (25,)]


def test_a_sleeper_is_left_alone(tree, accelctl):
    card = add_xe(tree)
    home = add_process(tree, 10, holds=[(RENDER, fdinfo(1, 5))])
    write(card, {"power/runtime_status": "suspended"})
    with files_opened(home) as opened:
        assert ps(accelctl, "pid", "memory_bytes") == [(10, None)]
    assert home / "comm" in opened and home / "fdinfo/3" not in opened


def test_one_that_fell_asleep_since_the_listing(tree, accelctl, nvml):
    add_nvidia_server(tree)
    card = add_radeon(tree)
    home = add_process(tree, 10, holds=[(RENDER, fdinfo(1, 5))])
    nvml.set(nvmlInit_v2="hang")
    with files_opened(home) as opened, watch(accelctl) as lines:
        wait_for(lambda: "nvmlInit_v2" in nvml.functions())
        write(card, {"power/runtime_status": "suspended"})
        nvml.set(nvmlInit_v2=None)
        assert pids(lines.next()) == [10]
    assert home / "fdinfo/3" not in opened


def test_level_zero_fills_in_for_fdinfo(tree, accelctl, make_fake):
    accelctl.use_sources("kernel,level-zero")
    add_xe(tree)
    add_process(tree, 10, holds=[RENDER])
    for pid in (11, 12):
        add_process(tree, pid, holds=[(RENDER, fdinfo(1, 50))])
    make_fake("level-zero").set(0, processes="10:300:2,11:50:4,12:50:4")
    assert ps(accelctl, "pid", "compute", "memory_bytes") == [
        (10, True, 300 * MIB), (11, False, 50 * MIB), (12, False, 0)]


def test_holders_of_other_nodes(tree, accelctl):
    tree.pci("0000:33:00.0", 0x1da3, 0x1020, 0x120000, "habanalabs", {"accel/accel1/dev": "261:1"})
    add_process(tree, 10, holds=["/dev/accel/accel1 (deleted)"])
    add_process(tree, 11, holds=["/dev/accel/accel_controlD1"])
    assert ps(accelctl, "pid", "compute", "memory_bytes", "utilization_percent") == [
        (10, True, None, None), (11, False, None, None)]


def test_a_sum_never_exceeds_the_device(tree, accelctl):
    add_radeon(tree)
    for pid in (10, 11):
        add_process(tree, pid, holds=[(RENDER, fdinfo(pid, 10 * 1024))])
    assert usage(accelctl, "tree", 1, sources="kernel")[0][0] == 16 * GIB
