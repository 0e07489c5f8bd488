"""The fault matrix: whatever a library does, the answer comes and the rest is intact.

The fakes hang for as long as their script says so. A command that returns at all has therefore kept
its deadline, and it returns only when nothing else holds its output, as inside $(...).
"""

import os
import signal
import subprocess
from typing import NamedTuple

import pytest

from support.processes import wait_for, workers_of, zombies_of
from support.product import BUILD, FAKES, SONAMES, values
from support.tree import add_arc_cards, add_nvidia_server, add_radeon, nvidia_address

TIMEOUT = ("--timeout", "1")
VICTIM = 3


class Library(NamedTuple):
    init: str
    count: str
    identify: str  # the first call for a device
    read: str
    shutdown: str | None  # the others have no such call, so their end hangs in a destructor
    lost: int
    field: str


LIBRARIES = {
    "nvml": Library("nvmlInit_v2", "nvmlDeviceGetCount_v2", "nvmlDeviceGetHandleByIndex_v2",
                    "nvmlDeviceGetUtilizationRates", "nvmlShutdown", 15, "utilization_percent"),
    "cuda": Library("cuInit", "cuDeviceGetCount", "cuDeviceGet", "cuDeviceTotalMem_v2", None, 999,
                    "memory_total_bytes"),
    "level-zero": Library("zesInit", "zesDeviceGet", "zesDevicePciGetProperties",
                          "zesTemperatureGetState", None, 0x70000001, "temperature_celsius"),
}


class FaultSetup:
    """Eight devices of one library, and after them a Radeon that only the kernel knows."""

    def __init__(self, name, tree, accelctl, fake):
        self.name, self.library, self.accelctl, self.fake = name, LIBRARIES[name], accelctl, fake
        add_arc_cards(tree, 8) if name == "level-zero" else add_nvidia_server(tree)
        add_radeon(tree, "0000:f0:00.0")
        accelctl.use_sources(f"kernel,{name}")
        self.words = [*TIMEOUT, "--fields", f"{self.library.field},power_limit_watts"]

    def answering(self, sample):
        """The devices that have the library's reading. Whatever else must hold is checked too."""
        devices = sample["devices"]
        assert [device["pci"] for device in devices] == [*map(nvidia_address, range(8)),
                                                         "0000:f0:00.0"]
        assert values(devices[8])["power_limit_watts"] == 255 and devices[8]["state"] == "ok"
        assert {problem["source"] for problem in sample["problems"]} <= {self.name}
        return {device["index"] for device in devices[:8] if self.library.field in values(device)}

    def sample(self):
        sample = self.accelctl.json("sample", *self.words)
        wait_for(lambda: not workers_of(self.accelctl))
        return sample

    def is_ok(self, sample):
        return self.answering(sample) == set(range(8)) and not sample["problems"]


@pytest.fixture(params=LIBRARIES)
def case(request, tree, accelctl, make_fake):
    return FaultSetup(request.param, tree, accelctl, make_fake(request.param))


OTHERS = set(range(8)) - {VICTIM}
CODES = {"hang": "timeout", "crash": "worker", "abort": "worker", "exit": "worker",
         "_exit": "worker"}


@pytest.mark.parametrize("fault", CODES)
@pytest.mark.parametrize("stage", ["load", "init"])
def test_a_fault_at_the_start(case, stage, fault):
    function = case.library.init if stage == "init" else "load"
    case.fake.set(**{function: fault})
    sample = case.sample()
    assert case.answering(sample) == set()
    (problem,) = sample["problems"]
    assert problem["code"] == CODES[fault]
    if fault != "_exit":
        assert problem["operation"] == {"load": "dlopen"}.get(function, function)


@pytest.mark.parametrize("fault", ["hang", "crash", "abort", "exit"])
@pytest.mark.parametrize("stage", ["identify", "read"])
def test_a_fault_on_one_device(case, stage, fault):
    function = getattr(case.library, stage)
    case.fake.set(VICTIM, **{function: fault})
    sample = case.sample()
    assert case.answering(sample) == OTHERS
    assert [(p["code"], p["operation"], p["device"]) for p in sample["problems"]] == [
        (CODES[fault], function, VICTIM)]
    assert (sample["devices"][VICTIM]["state"] == "unresponsive") == (fault == "hang")


def test_a_worker_that_dies_outright_costs_only_its_library(case):
    case.fake.set(VICTIM, **{case.library.read: "_exit"})
    sample = case.sample()
    assert VICTIM not in case.answering(sample)
    assert "exited with status 7" in sample["problems"][0]["message"]


@pytest.mark.parametrize("fault", ["hang", "crash"])
def test_a_fault_at_the_end(case, fault):
    case.fake.set(**{case.library.shutdown or "unload": fault})
    assert case.is_ok(case.sample())


def test_noise_stays_out_of_our_output(case):
    case.fake.set(every="noise", load="noise", **{case.library.init: "noise"})
    done = case.accelctl.run("sample", "--strict")
    assert "NOISE" not in done.stdout + done.stderr and case.library.read in case.fake.functions()


def test_one_of_eight_is_lost(case):
    case.fake.set(VICTIM, every=case.library.lost)
    sample = case.sample()
    assert case.answering(sample) == OTHERS
    assert {problem["device"] for problem in sample["problems"]} == {VICTIM}
    assert [device["health"] == "failed" for device in sample["devices"]] == [
        index == VICTIM for index in range(9)]


def test_an_impossible_count(case):
    case.fake.set(**{case.library.count: "garbage"})
    sample = case.sample()
    assert case.answering(sample) == set()
    assert [(p["code"], p["operation"]) for p in sample["problems"]] == [
        ("bad_data", case.library.count)]


def test_garbage_from_each_function_in_turn(case):
    if case.name == "nvml":
        case.fake.set(VICTIM, instances="3,1")
    case.words = [*TIMEOUT, "--fields", "all", "--interval", "0"]
    case.sample()
    functions = {name for _, device, name in case.fake.calls() if device == VICTIM}
    assert len(functions) >= 8
    for function in [*sorted(functions), "every"]:
        case.fake.set(VICTIM, **{function: "garbage"})
        sample = case.sample()
        assert case.answering(sample) >= OTHERS, function
        assert all(p["code"] == "bad_data" for p in sample["problems"]), function
        assert max(values(sample["devices"][VICTIM]).values(), default=0) < 2**40, function
        assert "???" not in case.accelctl.run("--json").stdout, function
        case.fake.set(VICTIM, **{function: None})
    assert sample["problems"]


@pytest.mark.slow_when_sanitized
def test_each_symbol_missing_in_turn(case):
    listed = subprocess.run(["nm", "--dynamic", "--defined-only", FAKES / SONAMES[case.name]],
                            capture_output=True, text=True, check=True).stdout.split()
    symbols = [word for word in listed if word.startswith(("nvml", "cu", "ze"))]
    assert len(symbols) >= 19
    case.words = [*TIMEOUT, "--fields", "all", "--interval", "0"]
    for symbol in symbols:
        case.fake.remove_symbols(symbol)
        sample = case.sample()
        assert case.answering(sample) in (set(), set(range(8))), symbol
        assert all(p["operation"] == symbol for p in sample["problems"]), symbol
        if symbol in (case.library.init, case.library.count) and case.name != "level-zero":
            assert sample["problems"], symbol


@pytest.mark.parametrize("device, stage, fault", [
    ("*", "init", "hang"), (VICTIM, "read", "hang"), (VICTIM, "read", "crash"),
    ("*", "init", "_exit")])
def test_readings_return_and_workers_do_not_pile_up(case, device, stage, fault):
    function = getattr(case.library, stage)
    case.fake.set(device, **{function: fault})
    with case.accelctl.watch(*case.words) as watch:
        # After a death there is another start. tests/unit/test_session.c has the exact delays.
        samples, least_starts = 0, 1 if fault == "hang" else 2
        while samples < 20 or case.fake.functions().count("load") < least_starts:
            assert watch.next()["problems"]
            assert len(workers_of(case.accelctl, case.name)) <= 1
            samples += 1
            assert samples < watch.most_lines
        assert case.fake.functions().count("load") <= 7
        case.fake.set(device, **{function: None})
        watch.until(case.is_ok)
        watch.until(lambda _: not zombies_of(watch.process.pid))
    wait_for(lambda: not workers_of(case.accelctl))


@pytest.mark.parametrize("name", ["nvml", "level-zero"])
def test_a_fault_that_begins_and_ends_while_watching(name, tree, accelctl, make_fake):
    case = FaultSetup(name, tree, accelctl, make_fake(name))
    with accelctl.watch(*case.words) as watch:
        ids = [device["id"] for device in watch.until(case.is_ok)["devices"]]
        case.fake.set(VICTIM, every=case.library.lost)
        lost = watch.until(lambda sample: sample["devices"][VICTIM]["state"] == "lost")
        assert case.answering(lost) == OTHERS
        case.fake.set(VICTIM, every=None)
        watch.until(case.is_ok)
        os.kill(*workers_of(accelctl, name), signal.SIGKILL)
        watch.until(lambda sample: "signal 9" in str(sample["problems"]))
        assert [device["id"] for device in watch.until(case.is_ok)["devices"]] == ids


@pytest.mark.parametrize("manner", ["reaps", "ignores", "vanishes"])
@pytest.mark.parametrize("stage, fault", [("init", "hang"), ("read", "hang"), ("read", "crash"),
                                          ("read", "_exit")])
def test_nothing_is_left_in_a_host_program(case, tree, manner, stage, fault):
    case.fake.set(VICTIM if stage == "read" else "*", **{getattr(case.library, stage): fault})
    env = {**case.accelctl.env, "ACCELCTL_MACHINE": str(tree.root)}
    with subprocess.Popen([BUILD / "tests/fault_host", f"kernel,{case.name}", manner], env=env,
                          stdin=subprocess.PIPE) as host:
        assert host.wait(60) == 0
        wait_for(lambda: not workers_of(case.accelctl))


def test_a_driver_whose_calls_return_is_slow_and_not_hung(case):
    case.fake.set(delay=500)
    sample = case.sample()
    assert {problem["code"] for problem in sample["problems"]} == {"slow"}
    assert {device["state"] for device in sample["devices"]} == {"ok"}
    if case.name == "nvml":
        assert {device["health"] for device in sample["devices"][:8]} == {None}


def test_a_driver_may_take_longer_than_a_timeout_for_all_its_calls(accelctl, nvml):
    nvml.set(count=1)
    accelctl.run("list")
    nvml.set(delay=1500 // len(nvml.calls()) + 1)
    assert [device["state"] for device in accelctl.devices(*TIMEOUT)] == ["ok"]
