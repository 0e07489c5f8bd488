"""100,000 scrapes of 'serve', among slow and malformed clients, while its driver misbehaves."""

import collections
import itertools
import re
import signal
from pathlib import Path

import pytest

from support.exporter import Metrics, add_busy_nvidia_server, serve
from support.processes import wait_for, zombies_of
from support.tree import nvidia_uuid

CYCLES, SCRAPES_A_STAGE = 4, 3125
WARMING_CYCLES = 2
MAX_GROWTH_KIB = 400  # it is 8 bytes for each of the scrapes after warming
READ = "nvmlDeviceGetUtilizationRates"
MALFORMED_REQUESTS = [b"", b"GET /metrics HTT", b"\xff\0\r\n\r\n", b"x" * 9000,
                      b"PUT / HTTP/1.1\r\nContent-Length: 9\r\n\r\n",
                      b"GET /metrics HTTP/1.1\r\n\r\n" * 9]


class Clients:
    def __init__(self, exporter):
        self.exporter, self.scrapes = exporter, 0
        self.lingering = collections.deque()
        self.malformed = itertools.cycle(MALFORMED_REQUESTS)

    def misbehave(self):
        """More of them linger than the server will keep, and none reads its answer."""
        self.lingering.append(self.exporter.connect())
        self.lingering[-1].sendall(next(self.malformed))
        if len(self.lingering) > 150:
            self.lingering.popleft().close()

    def scrape(self, count):
        for _ in range(count // 25):
            self.misbehave()
            with self.exporter.client() as client:
                for _ in range(25):
                    client.request("GET", "/metrics")
                    response = client.getresponse()
                    page = response.read()
                    assert response.status == 200 and page.startswith(b"# HELP accel_build_info")
                    self.scrapes += 1
        Metrics(page.decode())

    def leave(self):
        while self.lingering:
            self.lingering.pop().close()


def second_gpu_answers(metrics):
    return bool(metrics.find("accel_utilization_ratio", id=nvidia_uuid(1)))


def run_cycle(exporter, clients, nvml):
    """Each fault is seen to take hold, and to pass."""
    for fault in ("hang", "crash", 15, "release"):
        if fault == "release":
            exporter.process.send_signal(signal.SIGHUP)
        else:
            nvml.set(1, **{READ: fault})
        exporter.until(lambda metrics: not second_gpu_answers(metrics))
        clients.scrape(SCRAPES_A_STAGE)
        nvml.set(1, **{READ: None})
        exporter.process.send_signal(signal.SIGUSR1)
        exporter.sampled(second_gpu_answers)
        clients.scrape(SCRAPES_A_STAGE)


def own_kib(pid):
    return int(re.search(r"Anonymous:\s+(\d+)", Path(f"/proc/{pid}/smaps_rollup").read_text())[1])


@pytest.mark.slow
def test_soak(tree, accelctl, nvml):
    add_busy_nvidia_server(tree, nvml)
    nvml.set(log=None)
    sizes = []
    with serve(accelctl, "--timeout", 1, "--release-for", 3600, "--dcgm-names") as exporter:
        exporter.sampled(second_gpu_answers)
        clients, descriptors = Clients(exporter), exporter.descriptors()
        workers = len(exporter.family())
        for _ in range(CYCLES):
            run_cycle(exporter, clients, nvml)
            sizes.append(own_kib(exporter.process.pid))
        clients.leave()
        wait_for(lambda: exporter.descriptors() <= descriptors)
        wait_for(lambda: len(exporter.family()) <= workers and not zombies_of(exporter.process.pid))
    assert clients.scrapes == 100000
    assert sizes[-1] - sizes[WARMING_CYCLES - 1] <= MAX_GROWTH_KIB, sizes
