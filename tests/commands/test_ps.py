"""Who is using each device."""

import contextlib
import csv
import json
import os
import stat
import subprocess
import sys

import pytest

from support import machines
from support.fake_processes import (TASKS, add_kfd_process, add_process, add_users,
                                    enter_pid_namespace, fdinfo, hold, nvidia_nodes,
                                    remove_process, slurm_cgroup)
from support.opens import files_opened
from support.processes import wait_for
from support.product import BUILD, Watch, pick, require
from support.tree import GIB, MIB, add_nvidia_server, add_radeon, drm, nvidia_address, write

RENDER = "/dev/dri/renderD129"
ID = "0123456789abcdef" * 4
POD = "3f2a1b4c-0000-4000-8000-00000000cafe"


def ps(accelctl, *keys, flags=()):
    answer = accelctl.json("ps", "--interval", 0.01, *flags)
    assert answer["problems"] == []
    return [pick(process, *keys) for process in answer["processes"]]


@contextlib.contextmanager
def watch(accelctl, interval=0.02):
    command = accelctl.command("ps", "--json", "--count", "forever", "--interval", interval)
    with subprocess.Popen(command, env=accelctl.env, stdout=subprocess.PIPE) as process:
        try:
            yield Watch(process, interval)
        finally:
            process.kill()


def pids(answer):
    return [process["pid"] for process in answer["processes"]]


def add_xe(tree):
    return tree.pci(nvidia_address(0), 0x8086, 0xe20b, driver="xe",
                    files={**drm(1, 129), "power/runtime_status": "active"})


def add_rocm_card(tree):
    add_radeon(tree)
    tree.kfd_node(1, "0000:03:00.0", drm_render_minor=129)


def unprivileged(accelctl):
    accelctl.prefix = ["unshare", "--user"]
    require(subprocess.run([*accelctl.prefix, "true"]).returncode == 0, "user namespaces")


def test_nvml(tree, accelctl, nvml):
    add_nvidia_server(tree)
    add_users(tree, ada=1000)
    add_process(tree, 4242, holds=nvidia_nodes(0), command=["python", "train.py"],
                cgroup=slurm_cgroup(77))
    add_process(tree, 900, "Xorg", nvidia_nodes(0), uid=7)
    add_process(tree, 950, "client", nvidia_nodes(1))
    add_process(tree, 30, "persistenced", nvidia_nodes(0))
    nvml.set(0, compute="4242:1024:30", graphics="900:-1,4242:1024:30")
    nvml.set(1, mps="950:7")
    answer = accelctl.json("ps")
    assert pick(answer, "schema", "partial", "problems") == (1, False, [])
    assert answer["processes"][1] == {
        "pid": 4242, "device": 0, "partition": None, "device_id": accelctl.devices()[0]["id"],
        "name": "python", "user": "ada", "job": "77", "container": None, "pod": None,
        "cgroup": slurm_cgroup(77)[3:], "command": "python train.py", "local": True,
        "compute": True, "memory_bytes": GIB, "utilization_percent": 30, "estimated": False}
    assert ps(accelctl, "pid", "user", "compute", "memory_bytes", "utilization_percent")[::2] == [
        (900, "7", False, None, 0), (950, "ada", True, 7 * MIB, 0)]
    assert ps(accelctl, "pid", flags=["--devices", 1]) == [(950,)]


@pytest.mark.parametrize("count", [1, 2, 3, 40])
@pytest.mark.parametrize("wide", [0, 1])
@pytest.mark.parametrize("instance", [-1, 0])
def test_the_records_of_early_r535(tree, accelctl, nvml, count, wide, instance):
    add_nvidia_server(tree)
    nvml.set(0, wide_records=wide, instances=None if instance else "3",
             compute=",".join(f"{100 + i}:{i + 1}:0:{instance}" for i in range(count)))
    assert ps(accelctl, "pid", "memory_bytes") == [(100 + i, (i + 1) * MIB) for i in range(count)]


def test_an_older_nvml(tree, accelctl, nvml):
    add_nvidia_server(tree)
    nvml.remove_symbols("nvmlDeviceGetComputeRunningProcesses_v3",
                        "nvmlDeviceGetProcessUtilization")
    nvml.set(0, compute="5:1:50")
    assert ps(accelctl, "pid", "memory_bytes", "utilization_percent") == [(5, MIB, None)]


def test_mig(tree, accelctl, nvml):
    add_nvidia_server(tree)
    nvml.set(1, instances="3,0,1", compute="10:100:0:2,11:200:0:0")
    keys = ("pid", "device", "partition", "utilization_percent")
    assert ps(accelctl, *keys) == [(11, 1, 0, None), (10, 1, 2, None)]
    assert ps(accelctl, "pid", flags=["--devices", "1.2"]) == [(10,)]
    assert ps(accelctl, "pid", flags=["--devices", "1"]) == [(11,), (10,)]


def test_shares_never_exceed_the_device(tree, accelctl, nvml):
    add_nvidia_server(tree)
    nvml.set(0, utilization=90, compute="1:1:90,2:1:90,3:1:90,4:999999:0")
    assert ps(accelctl, "utilization_percent", "estimated") == [(30, True)] * 3 + [(0, False)]
    assert ps(accelctl, "memory_bytes")[3] == (accelctl.devices()[0]["memory_total_bytes"],)


@pytest.mark.parametrize("fault", ["hang", "crash", "garbage", 999, 15])
def test_a_failing_nvml_leaves_the_holders(tree, accelctl, nvml, fault):
    add_nvidia_server(tree)
    add_process(tree, 10, holds=nvidia_nodes(0))
    nvml.set(0, compute="10:5", nvmlDeviceGetComputeRunningProcesses_v3=fault)
    nvml.set(1, compute="11:6")
    answer = accelctl.json("ps", "--timeout", 1)
    assert [pick(p, "pid", "compute", "memory_bytes") for p in answer["processes"]] == [
        (10, True, None), (11, True, 6 * MIB)]
    assert [problem["device"] for problem in answer["problems"]] == [0]
    accelctl.run("ps", "--timeout", 1, "--strict", status=1)


def test_a_pid_that_means_another_process_gets_no_name(tree, accelctl, nvml):
    add_nvidia_server(tree)
    add_process(tree, 10, "bystander", cgroup=slurm_cgroup(1))
    add_process(tree, 11, "successor", nvidia_nodes(0), start=900_000)
    add_process(tree, 12, "ours", nvidia_nodes(0))
    add_process(tree, 13, "elsewhere", nvidia_nodes(1))
    tree.write({"proc/uptime": "100.00 50.00"})
    nvml.set(0, compute="10:1,11:1,12:1,13:1,14:1")
    nobody = (False, None, None, None)
    assert ps(accelctl, "local", "name", "user", "job")[:3] == [
        nobody, nobody, (True, "ours", "1000", None)]
    enter_pid_namespace(tree)
    assert ps(accelctl, "name") == [(None,), (None,), ("ours",), (None,), (None,)]
    assert "another PID namespace" in accelctl.run("ps").stdout


def test_missing_privilege(tree, accelctl, nvml):
    add_nvidia_server(tree)
    add_radeon(tree)
    closed = add_process(tree, 10, "theirs", [*nvidia_nodes(0), RENDER]) / "fd"
    nvml.set(0, compute="10:1")
    unprivileged(accelctl)
    closed.chmod(0)
    try:
        answer = accelctl.json("ps", "--strict")
        assert [pick(p, "device", "name") for p in answer["processes"]] == [(1, "theirs")]
        assert answer["partial"] and "needs root" in answer["partial_reason"]
        assert "may be partial" in accelctl.run("ps").stderr
        assert not accelctl.json("ps", "--devices", 1)["partial"]
        assert usage(accelctl, "pid", 10)[0] == (-1, None, -1, -1, -1, -1)
        enter_pid_namespace(tree)
        assert ps(accelctl, "pid", "name") == [(10, None)]
    finally:
        closed.chmod(0o755)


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


def test_nvml_is_not_asked_about_a_sleeper(tree, accelctl, nvml):
    write(add_nvidia_server(tree)[1], {"power/runtime_status": "suspended"})
    add_process(tree, 10, holds=nvidia_nodes(1))
    assert ps(accelctl, "pid", "device") == []  # only waking it would tell which node is its own
    assert {gpu for _, gpu, name in nvml.calls() if "Processes" in name} == set(range(8)) - {1}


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


@pytest.mark.parametrize("cgroup, job, container, pod", [
    ("7:cpu:/\n4:devices:/slurm_n1/uid_5/job_12/step_0\n0::/system.slice", "12", None, None),
    ("0::/system.slice/n1_slurmstepd.scope/job_13/step_batch", "13", None, None),
    ("0::/user.slice/job_14", None, None, None),
    ("0::/system.slice/slurmstepd.scope/job_15x", None, None, None),
    (f"0::/system.slice/docker-{ID}.scope", None, ID, None),
    (f"3:memory:/docker/{ID}", None, ID, None),
    (f"0::/machine.slice/libpod-{ID}.scope/container", None, ID, None),
    (f"0::/machine.slice/libpod-conmon-{ID}.scope", None, None, None),
    (f"0::/system.slice/docker-{ID}0.scope", None, None, None),
    ("0::/lxc.payload.web/init.scope", None, "web", None),
    (f"5:pids:/kubepods/burstable/pod{POD}/{ID}", None, ID, POD),
    (f"0::/kubepods.slice/kubepods-pod{POD.replace('-', '_')}.slice/cri-containerd-{ID}.scope",
     None, ID, POD),
    (f"0::/system.slice/kubepods-pod{ID[:32]}.slice:cri-containerd:{ID}", None, ID, ID[:32]),
    ("nonsense", None, None, None)])
def test_cgroups(tree, accelctl, cgroup, job, container, pod):
    add_radeon(tree)
    add_process(tree, 10, holds=[RENDER], cgroup=cgroup)
    assert ps(accelctl, "job", "container", "pod") == [(job, container, pod)]


def test_the_formats_keep_text_as_text(tree, accelctl):
    add_radeon(tree)
    add_process(tree, 10, "=a) R 9\x1b[2J", [(RENDER, fdinfo(1, 1536))], ["a,\"b", "c\n\x07"],
                cgroup=f"0::/docker/{ID}")
    assert accelctl.run("ps").stdout.splitlines() == [
        "DEVICE  PID  USER  TYPE    MEMORY  UTIL  CONTAINER     COMMAND",
        "0        10  1000  other  1.5 GiB    0%  0123456789ab  a,\"b c??"]
    (row,) = csv.DictReader(accelctl.run("ps", "--csv").stdout.splitlines())
    assert pick(row, "name", "command", "job", "memory_bytes") == (
        "'=a) R 9?[2J", "a,\"b c??", "", str(1536 * MIB))
    assert accelctl.run("ps", "--csv", "--fields", "job,pid").stdout == "job,pid\n,10\n"
    assert "no field 'pi'" in accelctl.run("ps", "--fields", "pi", status=2).stderr


def test_nobody_is_not_the_same_as_unknown(tree, accelctl):
    add_radeon(tree)
    assert "holds no processes" in accelctl.run("ps").stderr
    add_process(tree, 1, "init")
    assert pick(vars(accelctl.run("ps")), "stdout", "stderr") == (
        "No process is using an accelerator.\n", "")


def test_changes_are_seen(tree, accelctl):
    add_radeon(tree)
    add_process(tree, 10, "old")
    add_process(tree, 11, "first", [RENDER])
    with watch(accelctl) as lines:
        assert pids(lines.next()) == [11]
        hold(tree, 10, 9, RENDER)
        add_process(tree, 12, "new", [RENDER])
        lines.until(lambda answer: pids(answer) == [10, 11, 12])
        remove_process(tree, 11)
        add_process(tree, 11, "second")
        assert "second" not in str(lines.until(lambda answer: pids(answer) == [10, 12]))


def usage(accelctl, kind, which, sources="kernel,nvml", status=0):
    env = {**accelctl.env, "ACCELCTL_MACHINE": str(accelctl.tree.root), "SOURCES": sources}
    done = subprocess.run([*accelctl.prefix, BUILD / "tests/show_usage", kind, str(which)], env=env,
                          capture_output=True, text=True, timeout=60)
    assert done.returncode == status, done.stdout + done.stderr
    return done.stdout if status else [
        tuple(None if "nan" in word else float(word) for word in line.split())
        for line in done.stdout.splitlines()]


def test_sums(tree, accelctl, nvml):
    add_nvidia_server(tree)
    job = slurm_cgroup(77)
    add_process(tree, 100, "shell", cgroup=job)
    add_process(tree, 101, "a) S 1", parent=100, cgroup=job)
    add_process(tree, 102, holds=nvidia_nodes(0) + nvidia_nodes(1), parent=101, cgroup=job)
    add_process(tree, 103, holds=nvidia_nodes(0), parent=100, cgroup=job)
    add_process(tree, 200, "Xorg", nvidia_nodes(0))
    add_process(tree, 300, holds=nvidia_nodes(1), cgroup=slurm_cgroup(777))
    nvml.set(utilization=100)
    nvml.set(0, compute="102:10:50,103:20:25", graphics="200:1:5")
    nvml.set(1, compute="102:40:60,300:2:1")
    nvml.set(2, compute="9999:1")
    nvml.set(7, instances="3,1", compute="103:8:0:1")
    for group in ("tree", 100), ("job", 77), ("cgroup", "/system.slice/slurmstepd.scope/job_77/"):
        rows = usage(accelctl, *group)
        assert rows[:4] == [(30 * MIB, 75, 2, 1, 0, 2), (40 * MIB, 60, 1, 1, 1, 2),
                            (-1, None, -1, -1, -1, 1), (0, 0, 0, 0, 0, 0)]
        assert rows[7:] == [(8 * MIB, None, 1, 0, 0, 1), (0, 0, 0, 0, 0, 0),
                            (8 * MIB, None, 1, 0, 0, 1), (78 * MIB, None, 2, 2, 1, 4)]
    assert usage(accelctl, "pid", 102)[-1][:3] == (50 * MIB, 110, 1)
    assert usage(accelctl, "pid", 100)[0] == (0, 0, 0, 3, 2, 2)
    assert usage(accelctl, "cgroup", TASKS)[0][:3] == (MIB, 5, 1)
    assert "must start with '/'" in usage(accelctl, "cgroup", "slurm", status=1)
    assert "above 0" in usage(accelctl, "tree", 0, status=1)


def test_a_sum_never_exceeds_the_device(tree, accelctl):
    add_radeon(tree)
    for pid in (10, 11):
        add_process(tree, pid, holds=[(RENDER, fdinfo(pid, 10 * 1024))])
    assert usage(accelctl, "tree", 1, sources="kernel")[0][0] == 16 * GIB


def test_a_capture_is_small_and_discreet(tree, accelctl, nvml, tmp_path):
    machines.add_nvswitch_server(tree, nvml)
    add_rocm_card(tree)
    add_users(tree, lovelace=1000)
    add_process(tree, 5, "private-parent", ["/home/diary.txt"])
    add_process(tree, 10, "trainer", [*nvidia_nodes(0), "/home/weights"], ["run", "--key=hunter2"],
                parent=5, cgroup=slurm_cgroup(3))
    add_process(tree, 11, holds=["/dev/kfd", (RENDER, fdinfo(1, 9))])
    add_kfd_process(tree, 11, {1: 9})
    nvml.set(0, compute="10:5:20,5:6:1", wide_records=1)
    nvml.set(1, instances="3", compute="77:1:0:0")
    file = tmp_path / "capture.jsonl"
    accelctl.run("capture", "--output", file, "--count", 2, "--no-mask")
    assert accelctl.elsewhere(file).json("ps") == accelctl.json("ps")
    assert pids(accelctl.json("ps")) == [11, 5, 10, 77]

    size = file.stat().st_size
    for pid in range(1000, 1300):
        add_process(tree, pid, "private-name", ["/home/diary.txt"])
    accelctl.run("capture", "--output", file, "--count", 2)
    assert file.stat().st_size < size + 200
    for secret in ("private-", "diary", "weights", "hunter2", "lovelace"):
        assert secret not in file.read_text()
    name, user, job = ps(accelctl.elsewhere(file), "name", "user", "job")[2]
    assert (name, user[:6], job) == ("trainer", "masked", "3")


HOLDER = """
import os, subprocess, sys
held = os.open(sys.argv[1], os.O_PATH)
print(os.getpid(), flush=True)
subprocess.run(sys.argv[2:], check=True)
"""


def run_beside_a_real_holder(accelctl, path):
    command = [*accelctl.prefix, sys.executable, "-c", HOLDER, path, BUILD / "accelctl", "ps",
               "--json", "--sources", "kernel"]
    env = {**accelctl.env, "LD_PRELOAD": ""}
    pid, _, answer = subprocess.check_output(command, env=env, text=True).partition("\n")
    return int(pid), json.loads(answer)


def test_the_real_proc(tree, accelctl):
    add_radeon(tree)
    tree.node(RENDER)
    accelctl.go_live()
    pid, answer = run_beside_a_real_holder(accelctl, RENDER)
    (process,) = (process for process in answer["processes"] if process["pid"] == pid)
    assert process["name"].startswith("python") and "os.O_PATH" in process["command"]
    assert answer["partial"], "a user namespace may not look into the processes outside it"


SWAPPER = """
import json, os, subprocess, sys
with subprocess.Popen(sys.argv[2:], stdout=subprocess.PIPE) as ps:
    seen = (os.getpid() in [p["pid"] for p in json.loads(line)["processes"]] for line in ps.stdout)
    while os.open("/", os.O_PATH) < 20:
        pass
    assert not any(next(seen) for _ in range(45))
    os.dup2(os.open(sys.argv[1], os.O_PATH), 20)
    os.close(21)
    assert any(seen)
    ps.kill()
"""


def test_a_descriptor_that_takes_anothers_place_is_seen(tree, accelctl):
    add_radeon(tree)
    tree.node(RENDER)
    accelctl.go_live()
    subprocess.run([*accelctl.prefix, sys.executable, "-c", SWAPPER, RENDER, BUILD / "accelctl",
                    "ps", "--json", "--sources", "kernel", "--count", "300"], check=True,
                   env={**accelctl.env, "LD_PRELOAD": ""})


def test_a_renamed_node_goes_by_its_minor(tree, accelctl):
    add_radeon(tree)
    (tree.root / "dev/dri").mkdir()
    try:
        os.mknod(tree.root / "dev/dri/renderD200", stat.S_IFCHR, os.makedev(226, 129))
    except PermissionError:
        pytest.skip("only root can make a node")
    accelctl.go_live()
    pid, answer = run_beside_a_real_holder(accelctl, "/dev/dri/renderD200")
    assert pid in pids(answer)
