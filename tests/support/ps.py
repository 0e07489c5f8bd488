"""Asking 'ps' and the library who is using a device."""

import contextlib
import subprocess

from support.product import BUILD, Watch, pick
from support.tree import add_radeon

RENDER = "/dev/dri/renderD129"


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


def add_rocm_card(tree):
    add_radeon(tree)
    tree.kfd_node(1, "0000:03:00.0", drm_render_minor=129)


def usage(accelctl, kind, which, sources="kernel,nvml", status=0):
    env = {**accelctl.env, "ACCELCTL_MACHINE": str(accelctl.tree.root), "SOURCES": sources}
    done = subprocess.run([*accelctl.prefix, BUILD / "tests/show_usage", kind, str(which)], env=env,
                          capture_output=True, text=True, timeout=60)
    assert done.returncode == status, done.stdout + done.stderr
    return done.stdout if status else [
        tuple(None if "nan" in word else float(word) for word in line.split())
        for line in done.stdout.splitlines()]
