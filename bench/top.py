"""The CPU time of top and its workers, on a terminal of 120 by 35, beside that of sample."""

import fcntl
import os
import pty
import select
import struct
import subprocess
import termios
import time
from functools import partial
from pathlib import Path

from inputs import BUILD, FAKE_NVML, Command, nvidia_server, trees, with_live_sysfs
from timing import beside_empty_programs, cpu_ms, report

WARM_UP, SECONDS = 3, 20


def drain(terminal: int, seconds: float) -> bytes:
    output, end = b"", time.monotonic() + seconds
    while select.select([terminal], [], [], max(0, end - time.monotonic()))[0]:
        output += os.read(terminal, 65536)
    return output


def cpu_ms_each_second(command: Command) -> float:
    terminal, device = pty.openpty()
    fcntl.ioctl(terminal, termios.TIOCSWINSZ, struct.pack("4H", 35, 120, 0, 0))
    env = {**command.env, "TERM": "xterm-256color", "LC_ALL": "C.UTF-8"}
    with subprocess.Popen([*command.prefix, *command.words], env=env, stdin=device, stdout=device,
                          start_new_session=True) as process:
        try:
            if b"%" not in drain(terminal, WARM_UP):
                raise RuntimeError(f"{command.words} showed no reading")
            before = cpu_ms(process.pid)
            drain(terminal, SECONDS)
            return (cpu_ms(process.pid) - before) / SECONDS
        finally:
            process.terminate()
            os.close(device)
            os.close(terminal)


def eight_radeons(scratch: Path) -> Path:
    tree = trees.Tree(scratch / "radeons")
    for index in range(8):
        trees.add_radeon(tree, trees.nvidia_address(index), trees.drm(index, 128 + index))
        tree.node(f"/dev/dri/renderD{128 + index}")
    return Path(tree)


def bench_top(scratch: Path) -> list[bool]:
    machines: dict[str, tuple[list[str], list[str]]] = {
        "8 NVIDIA": (with_live_sysfs(nvidia_server(scratch / "top")), []),
        "8 Radeons": (with_live_sysfs(eight_radeons(scratch)), []),
        "demo:h100": ([], ["--machine", "demo:h100"])}
    results = []
    for name, (prefix, flags) in machines.items():
        watching, sampling = (
            Command([BUILD / "accelctl", *words, "--interval", "1", *flags], FAKE_NVML, prefix)
            for words in (["top"], ["sample", "--count", "forever"]))
        top, empty = beside_empty_programs(partial(cpu_ms_each_second, watching))
        baseline = cpu_ms_each_second(sampling)
        results.append(report(f"top, {name}: empty programs a second",
                              f"{top:.2f} ms, sample {baseline:.2f}, empty {empty:.2f}",
                              top / empty, "<= 4"))
    return results
