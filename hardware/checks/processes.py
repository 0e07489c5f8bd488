"""accelctl ps, on a process whose memory we know.

In a container the driver may give the host's PIDs, so the process is recognised by how it grows.
"""

from __future__ import annotations

import os
from typing import Any

from .machine import Failed, Machine, NotRun
from .workload import MIB, Workload, find_device

FIRST, MORE = 1024 * MIB, 768 * MIB

# An allocation takes page tables too.
SLACK = 8 * MIB

# The kernel gives its first PID namespace this inode number.
FIRST_PID_NAMESPACE = 0xeffffffc


def rows_on(machine: Machine, device: Any) -> dict[int, Any]:
    return {row["pid"]: row for row in machine.json("ps")["processes"]
            if row["device_id"] == device["id"] and row["memory_bytes"] is not None}


def vendors_sizes(machine: Machine) -> dict[int, int]:
    done = machine.nvidia_smi("--query-compute-apps=pid,used_memory",
                              "--format=csv,noheader,nounits")
    rows = (line.replace(",", " ").split() for line in done.output.splitlines())
    return {int(row[0]): int(row[1]) * MIB for row in rows
            if len(row) == 2 and all(map(str.isdigit, row))}


def judge_identity(row: Any, pid: int) -> None:
    if row["local"] and row["pid"] != pid:
        raise Failed(f"the memory of process {pid} is shown as that of process {row['pid']}")
    if row["local"] and "nvidia_driver.py" not in (row["command"] or ""):
        raise Failed(f"process {pid} is shown with the command {row['command']!r}")
    if not row["local"] and row["pid"] == pid:
        raise Failed(f"process {pid} is here, and is shown as not local")
    if not row["local"] and os.stat("/proc/self/ns/pid").st_ino == FIRST_PID_NAMESPACE:
        raise Failed(f"process {pid} is shown as {row['pid']}, outside any PID namespace")


def check(machine: Machine) -> str:
    workload = Workload(machine)
    device, pid = find_device(machine, workload.gpu), workload.gpu["pid"]
    workload.allocate(FIRST)
    before = rows_on(machine, device)
    workload.allocate(MORE)
    after, theirs = rows_on(machine, device), vendors_sizes(machine)
    workload.confirm_running()
    sizes = {each: [before[each]["memory_bytes"], after[each]["memory_bytes"]]
             for each in before.keys() & after.keys()}
    machine.details.update(pid=pid, ours=sizes, theirs=theirs)
    grown = [after[each] for each, (first, second) in sizes.items()
             if first >= FIRST and abs(second - first - MORE) <= SLACK]
    if not after and not theirs:
        raise NotRun("the driver shows no process's memory here, to nvidia-smi either")
    if len(grown) != 1:
        raise Failed(f"{len(grown)} processes grew by the {MORE // MIB} MiB that one allocated")
    (row,) = grown
    judge_identity(row, pid)
    if abs(theirs.get(row["pid"], 0) - row["memory_bytes"]) > MIB:
        raise Failed(f"it has {row['memory_bytes']} bytes, and {theirs.get(row['pid'])} "
                     "for nvidia-smi")
    whose = "its own" if row["local"] else "the host's"
    return f"it finds the process with {row['memory_bytes'] // MIB} MiB, under {whose} PID"
