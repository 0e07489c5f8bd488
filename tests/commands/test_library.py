"""The C API, as a program that links the shared library meets it."""

import subprocess

import pytest

from support.product import BUILD, SOURCE
from support.tree import add_nvidia_server, add_radeon


def run_program(accelctl, path):
    env = {**accelctl.env, "ACCELCTL_MACHINE": str(accelctl.tree.root)}
    done = subprocess.run([BUILD / path], env=env, capture_output=True, text=True, timeout=120)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def test_the_api(tree, accelctl, nvml):
    add_nvidia_server(tree)
    assert "[       OK ]" in run_program(accelctl, "tests/test_api")


def test_cuda_in_the_callers_process(tree, accelctl, make_fake):
    add_nvidia_server(tree)
    cuda = make_fake("cuda")
    cuda.set(3, cuDevicePrimaryCtxRetain=46)
    accelctl.env["CUDA_VISIBLE_DEVICES"] = "1,2,3,4,5,6,7"
    assert "[       OK ]" in run_program(accelctl, "tests/test_cuda")
    for function in ("cuDevicePrimaryCtxRetain", "cuDevicePrimaryCtxRelease_v2"):
        assert sorted(gpu for _, gpu, name in cuda.calls() if name == function and gpu != 3) == [
            0, 1, 2]


@pytest.mark.usefixtures("name_databases")
def test_the_example(tree, accelctl):
    add_radeon(tree)
    assert run_program(accelctl, "examples/watch") == \
        "0000:03:00.0 AMD Radeon RX 6900 XT: 37% busy, 36.5 W\n"


def test_the_manual_lists_every_field(tree, accelctl):
    add_radeon(tree)
    manual = (SOURCE / "docs/output.md").read_text()
    lines = accelctl.run("sample", "--help").stdout.split("named):\n")[1].split("\n\n")[0]
    lines = lines.splitlines()
    for name, description in zip(lines[::2], lines[1::2]):
        assert f"| `{name.split()[0]}` | {description.strip()} |" in manual
    for key in accelctl.devices()[0]:
        assert f"`{key}`" in manual
