"""Real podman starts containers from our spec and our flags, by the commands in the guides."""

import os
import re
import shutil
import stat
import subprocess

import pytest

from support.exports import DRIVER, add_compute_radeon, add_gpus, divide_gpu, guide
from support.product import BUILD, FAKES, SOURCE, as_live, require

RENDER_GROUP = 993
NVIDIA = {"/dev/nvidiactl", "/dev/nvidia-uvm"}
RADEON = {"/dev/dri/renderD129", "/dev/dri/card1", "/dev/kfd"}
CAPABILITIES = [f"/dev/nvidia-caps/nvidia-cap{minor}" for minor in (12, 13, 84, 85)]
ALL = {"/dev/nvidia2", "/dev/nvidia3", *CAPABILITIES, *NVIDIA, *RADEON}
USUAL = {f"/dev/{name}" for name in "null zero full random urandom tty pts/ptmx".split()}

SETTINGS = """
[containers]
cgroups = "disabled"
netns = "none"
default_ulimits = ["nofile=1024:1024", "nproc=1024:1024"]
[engine]
cgroup_manager = "cgroupfs"
events_logger = "none"
runtime = "crun"
pull_policy = "never"
"""

# Nothing of podman's outlives these namespaces. The driver lies where the GPU Operator puts it.
SANDBOX = """
for directory in /run /var/lib /var/tmp; do mount -t tmpfs none $directory; done
mkdir -p "$TREE/dev/shm" && mount -t tmpfs none "$TREE/dev/shm"
mount --rbind "$TREE/dev" /dev
mount -t cgroup2 -o ro none /sys/fs/cgroup
cp -r "$TREE/run/nvidia" /run
tar -cf /run/image.tar -C "$IMAGE" . && podman import -q /run/image.tar my-image >/dev/null
"""


@pytest.fixture(scope="module")
def image(tmp_path_factory):
    """Nothing but the C library, with no cache for its loader. The probe lies beside it."""
    require(shutil.which("podman") and shutil.which("crun") and os.geteuid() == 0,
            "podman, crun and root")
    root = tmp_path_factory.mktemp("image") / "root"
    probe = root.with_name("probe")
    subprocess.run(["cc", "-o", probe, SOURCE / "tests/reference/container_probe.c", "-ldl"],
                   check=True)
    for library in re.findall(r"/\S+", subprocess.check_output(["ldd", probe], text=True)):
        (root / library[1:]).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(library, root / library[1:])
    return root


@pytest.fixture
def podman(tree, accelctl, nvml, image, tmp_path):
    """Runs a script, and gives what its container holds: nodes, libraries and groups."""
    add_gpus(tree, nvml, 2)
    divide_gpu(tree, nvml, 1)
    add_compute_radeon(tree)
    for path in ALL | USUAL - {"/dev/pts/ptmx"}:
        node = tree.root / path[1:]
        node.parent.mkdir(exist_ok=True)
        os.mknod(node, stat.S_IFCHR, os.stat(path if path in USUAL else "/dev/null").st_rdev)
        node.chmod(0o660 if path in RADEON else 0o666)
        os.chown(node, 0, RENDER_GROUP)
    driver = tree.root / "run/nvidia/driver/usr"
    for source, name in [(FAKES / "libcuda.so.1", f"lib64/libcuda.so.{DRIVER}"),
                         (FAKES / "libnvidia-ml.so.1", f"lib64/libnvidia-ml.so.{DRIVER}"),
                         (image.with_name("probe"), "bin/nvidia-smi")]:
        (driver / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(source, driver / name)
    shutil.copy(image.with_name("probe"), image / "probe")
    (tmp_path / "containers.conf").write_text(SETTINGS)

    # Only accelctl is to meet the fakes.
    wrapper = f'accelctl() {{ env {" ".join(f"{key}=$FAKE_{key}" for key in accelctl.env)} ' \
              '"$ACCELCTL" --machine "$TREE" --sources kernel,nvml "$@"; }\n'
    env = {**{f"FAKE_{key}": value for key, value in accelctl.env.items()},
           "PATH": os.environ["PATH"], "HOME": "/run", "TREE": tree.root, "IMAGE": image,
           "ACCELCTL": BUILD / "accelctl", "STORAGE_DRIVER": "vfs",
           "CONTAINERS_CONF": tmp_path / "containers.conf"}

    def run(script):
        done = subprocess.run(
            ["unshare", "-mnpf", "--mount-proc", "--kill-child", "bash", "-ec",
             wrapper + SANDBOX + script], env=env, capture_output=True, text=True, timeout=120)
        assert done.returncode == 0, done.stderr
        found = [line.split() for line in done.stdout.splitlines()]
        return [{name for key, name in found if key == wanted} - USUAL
                for wanted in ("node", "library", "group")]

    return run


def test_the_guide_to_cdi(podman):
    (commands,) = guide("containers.md", "With CDI")
    assert podman(commands)[:2] == [{"/dev/nvidia2", *NVIDIA}, {"libcuda.so.1"}]


def test_the_guide_to_flags(podman):
    (commands,) = guide("containers.md", "With flags")
    assert podman(commands)[:2] == [{"/dev/nvidia3", *CAPABILITIES, *NVIDIA}, {"libcuda.so.1"}]


def test_flags_give_a_user_the_nodes_group(podman):
    nodes, libraries, groups = podman(
        "podman run --rm --user 1000 $(accelctl export docker --devices 2) my-image /probe")
    assert (nodes, libraries) == (RADEON, set()) and str(RENDER_GROUP) in groups


@pytest.mark.parametrize("devices, names, expected", [
    ("0,1,2", ["0000:f3:00.0"], RADEON),
    ("0,1,2", ["all"], ALL),
    ("0,1,2", ["0", "1.0"], {"/dev/nvidia2", "/dev/nvidia3", *CAPABILITIES[:2], *NVIDIA}),
    ("0,1", ["MIG-b001c0de-0002-4000-8000-00000000cafe"],
     {"/dev/nvidia3", *CAPABILITIES[2:], *NVIDIA})])
def test_a_container_holds_just_what_it_asked_for(podman, devices, names, expected):
    flags = " ".join(f"--device example.com/gpu={name}" for name in names)
    nodes, libraries, _ = podman(f"""
        mkdir /run/cdi
        accelctl export cdi --kind example.com/gpu --devices {devices} --output /run/cdi/ours.json
        podman run --rm {flags} my-image /probe""")
    assert nodes == expected
    assert libraries == ({"libcuda.so.1"} if expected > NVIDIA else set())


def test_the_guide_to_labels(tree, accelctl, nvml):
    add_gpus(tree, nvml, 2)
    (commands,) = guide("kubernetes.md", "Labelling a node")
    script = f"mount -t tmpfs none /etc\n{commands}cat /etc/kubernetes/*/features.d/*"
    written = subprocess.check_output(
        [*as_live(tree), "sh", "-ec", script], text=True,
        env={**accelctl.env, "PATH": f"{BUILD}:{os.environ['PATH']}"})
    selector = re.findall(r'(?m)^  (accelctl\S+): "?(\w+)',
                          (SOURCE / "docs/kubernetes.md").read_text())
    assert selector and set(map("=".join, selector)) <= set(written.splitlines())
