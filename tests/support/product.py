"""Running the built product, with fakes in place of the vendors."""

import contextlib
import json
import os
import shutil
import subprocess
from pathlib import Path

import pytest

from support.tree import live_command, write

SOURCE = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ.get("ACCELCTL_BUILD", SOURCE / "build")).resolve()
FAKES = BUILD / "tests/fakes"
SONAMES = {"nvml": "libnvidia-ml.so.1", "cuda": "libcuda.so.1", "level-zero": "libze_loader.so.1"}


def require(condition, what):
    """Something that a developer's machine may lack, and CI's must have."""
    if not condition:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"needs {what}")


def as_live(tree):
    command = live_command(tree)
    works = shutil.which("unshare") and subprocess.run([*command, "true"]).returncode == 0
    require(works, "mount namespaces")
    return command


class Fake:
    """One fake library, and its script; see tests/fakes/script.h."""

    def __init__(self, name, directory):
        self.name = name
        self.directory = directory
        self.path = directory / SONAMES[name]
        self.lines = {"*.log": 1}
        self.remove_symbols()
        self.set()

    def set(self, device="*", **values):
        """Changes the script. The key "every" stands for all functions, and None removes a line."""
        for key, value in values.items():
            self.lines[f"{device}.{'*' if key == 'every' else key}"] = value
        lines = (f"{key}={value}" for key, value in self.lines.items() if value is not None)
        write(self.directory, {self.name: "\n".join(lines)})

    def remove_symbols(self, *names):
        """Renames them in the shared object, so that the loader really cannot find them."""
        code = (FAKES / SONAMES[self.name]).read_bytes()
        for name in names:
            assert name.encode() + b"\0" in code
            code = code.replace(name.encode() + b"\0", b"X" + name[1:].encode() + b"\0")
        write(self.directory, {self.path.name: code})

    def calls(self):
        """Each call so far, as (process, device, function)."""
        log = self.directory / f"{self.name}.log"
        lines = log.read_text().splitlines() if log.exists() else []
        return [(int(pid), int(device), name) for pid, device, name in map(str.split, lines)]

    def functions(self):
        return [function for _, _, function in self.calls()]


class Product:
    def __init__(self, tree, scratch):
        self.tree = tree
        self.libraries = scratch / "libraries"
        self.libraries.mkdir()
        self.prefix = []
        self.flags = ["--machine", os.fspath(tree)]
        kept = ("PATH", "ASAN_OPTIONS", "UBSAN_OPTIONS", "TSAN_OPTIONS")
        self.env = {name: os.environ[name] for name in kept if name in os.environ}
        self.env.update(LD_LIBRARY_PATH=str(self.libraries), FAKE_SCRIPTS=str(self.libraries),
                        LD_PRELOAD="libioctl.so")

        # By name, since the loader would split a path at a space.
        (self.libraries / "libioctl.so").symlink_to(FAKES / "libioctl.so")

        # Empty, so that a real library on this machine is not found in place of a missing fake.
        for soname in SONAMES.values():
            (self.libraries / soname).touch()

    def go_live(self):
        self.prefix = as_live(self.tree)
        self.flags = []

    def use_sources(self, sources):
        self.flags += ["--sources", sources]

    def command(self, *words):
        return [*self.prefix, str(BUILD / "accelctl"), *self.flags, *map(str, words)]

    def run(self, *words, status=0):
        done = subprocess.run(self.command(*words), env=self.env, capture_output=True,
                              encoding="utf-8", timeout=60)
        assert done.returncode == status, done.stderr
        return done

    def json(self, *words):
        return json.loads(self.run(*words, "--json").stdout)

    def devices(self, *words):
        """The devices of a listing that has no problem."""
        listing = self.json("list", *words)
        assert listing["problems"] == []
        return listing["devices"]

    def readings(self, *words):
        """The known values of the only device, from a sample that has no problem."""
        sample = self.json("sample", *words)
        assert sample["problems"] == []
        (device,) = sample["devices"]
        return values(device)

    @contextlib.contextmanager
    def watch(self, *words, interval=0.02):
        """Samples for as long as the block runs."""
        command = self.command("sample", "--json", "--count", "forever", "--interval", interval,
                               *words)
        with subprocess.Popen(command, env=self.env, stdout=subprocess.PIPE) as process:
            try:
                yield Watch(process, interval)
            finally:
                process.kill()


class Watch:
    def __init__(self, process, interval):
        self.process = process
        self.most_lines = int(30 / interval)

    def next(self):
        return json.loads(self.process.stdout.readline())

    def until(self, condition):
        for _ in range(self.most_lines):
            sample = self.next()
            if condition(sample):
                return sample
        pytest.fail(f"it never came; the last sample was {sample}")


def values(device):
    return {name: metric["value"] for name, metric in device["metrics"].items()
            if metric["value"] is not None}


def status(device, field):
    return device["metrics"][field]["status"]


def states(document):
    return [device["state"] for device in document["devices"]]


def pick(mapping, *keys):
    return tuple(mapping[key] for key in keys)
