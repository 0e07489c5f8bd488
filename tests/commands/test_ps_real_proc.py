"""Finding real processes, in this kernel's /proc."""

import contextlib
import json
import os
import stat
import subprocess
import sys

from support.product import BUILD, require
from support.ps import RENDER, pids
from support.tree import add_radeon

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
    node = tree.root / "dev/dri/renderD200"
    with contextlib.suppress(PermissionError):
        os.mknod(node, stat.S_IFCHR, os.makedev(226, 129))
    require(node.exists(), "root, to make a device node")
    accelctl.go_live()
    pid, answer = run_beside_a_real_holder(accelctl, "/dev/dri/renderD200")
    assert pid in pids(answer)
