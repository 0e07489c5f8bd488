"""Our gres.conf, as Slurm's own slurmd reads it, and our core ids beside hwloc's."""

import os
import re
import shutil
import subprocess

import pytest

from support.builds import need
from support.exports import (add_compute_radeon, add_gpus, add_two_sockets, divide_gpu, gres_lines,
                             guide)
from support.product import BUILD, as_live, require
from support.references import lstopo, unpack
from support.tree import add_radeon

PATH = f"{BUILD}:{os.environ['PATH']}:/usr/sbin"
CPUS = "pack:2 core:4 pu:2(indexes=0,8,1,9,2,10,3,11,4,12,5,13,6,14,7,15)"
H100 = "nvidia_h100_80gb_hbm3"

# As root it would call setgroups(), which a user namespace forbids.
UNPRIVILEGED = "unshare --map-user=1000 --map-group=1000"

# The guide's second step, which is prose.
CONFIGURE = """
cat >/etc/slurm/slurm.conf <<END
ClusterName=test
SlurmctldHost=localhost
GresTypes=gpu
NodeName=n1 NodeAddr=127.0.0.1 Sockets=2 CoresPerSocket=4 ThreadsPerCore=2 \
$(sed -n 's/^# Gres=/Gres=/p' /etc/slurm/gres.conf)
END
echo CgroupPlugin=cgroup/v1 >/etc/slurm/cgroup.conf
"""


@pytest.fixture
def slurmd(tree, accelctl, nvml):
    """Follows the guide. Gives the devices that slurmd lists, and whatever else it says."""
    require(shutil.which("slurmd", path=PATH), "slurmd")
    add_two_sockets(tree)

    def follow(*nodes, spoil=""):
        for node in ("nvidiactl", *nodes):
            (tree.root / "dev" / node).parent.mkdir(exist_ok=True)
            (tree.root / "dev" / node).symlink_to("/dev/null")
        write, check = guide("slurm.md", "Describing a node")
        script = ("mount -t tmpfs none /etc/slurm; hostname n1\n"
                  f"{write}{CONFIGURE}{spoil}\nunset LD_PRELOAD\n{UNPRIVILEGED} {check}")
        done = subprocess.run([*as_live(tree), "unshare", "--net", "--uts", "sh", "-ec", script],
                              env={**accelctl.env, "PATH": PATH, "HWLOC_SYNTHETIC": CPUS},
                              capture_output=True, text=True, timeout=60)
        lines = done.stderr.splitlines()
        return ([dict(re.findall(r"(\w+)=(\S+)", line)) for line in lines if "Gres Name=" in line],
                [line for line in lines if "Gres Name=" not in line])

    return follow


def column(devices, key):
    return [device.get(key) for device in devices]


def test_two_sockets_with_nvlink(tree, nvml, slurmd):
    add_gpus(tree, nvml, 4)
    devices, messages = slurmd(*(f"nvidia{minor}" for minor in range(4)))
    assert messages == []
    assert column(devices, "File") == [f"/dev/nvidia{minor}" for minor in (2, 3, 0, 1)]
    assert column(devices, "Type") == [H100] * 4
    assert column(devices, "Cores") == ["0-3", "0-3", "4-7", "4-7"]
    assert column(devices, "Links") == ["-1,18,18,18", "18,-1,18,18", "18,18,-1,18", "18,18,18,-1"]


def test_mig_and_two_vendors_come_in_the_order_of_our_lines(tree, accelctl, nvml, slurmd):
    add_gpus(tree, nvml, 3)
    divide_gpu(tree, nvml, 1)
    add_compute_radeon(tree, "0000:03:00.0")
    devices, messages = slurmd("nvidia0", "nvidia2", "nvidia3", "kfd", "dri/renderD129",
                               *(f"nvidia-caps/nvidia-cap{minor}" for minor in (12, 13, 84, 85)))
    assert messages == []
    assert column(devices, "Type") == [
        "radeon_tm_pro", H100, H100, f"{H100}_3g.40gb", f"{H100}_1g.10gb"]
    assert column(devices, "Cores") == ["4-7", "0-3", "4-7", "0-3", "0-3"]
    ours = gres_lines(accelctl.run("export", "gres").stdout)
    assert column(devices, "File") == [line.get("File") or line["MultipleFiles"] for line in ours]


@pytest.mark.parametrize("edit, word", [
    ("s/Cores=4-7/Cores=12-15/", "Cores"), ("s/Links=-1/Links=0/", "Links")])
def test_slurmd_would_complain_of_a_bad_file(tree, nvml, slurmd, edit, word):
    add_gpus(tree, nvml, 2)
    _, messages = slurmd("nvidia2", "nvidia3", spoil=f"sed -i '{edit}' /etc/slurm/gres.conf")
    assert word.lower() in str(messages).lower()


@pytest.mark.parametrize("machine", [
    "amd-8x-mi250x-tioga", "amd-turks-desktop", "nec-8x-vector-engine", "none-matrox-server",
    "none-vm-32bit-pci-domain", "nvidia-aws-g4dn-8x-t4", "nvidia-dgx2-16x-v100", "nvidia-p100-vm",
    "nvidia-power9-6x-v100-numa"])
def test_cores_agree_with_lstopo(tree, accelctl, corpus, tmp_path, machine):
    """A card is put beside the last CPU of each of a real machine's sockets."""
    need("lstopo-no-graphics")
    root, cpus = unpack(machine, tmp_path / machine), "sys/devices/system/cpu"
    shutil.copytree(root / cpus, tree.root / cpus, symlinks=True)
    expected, first = [], 0
    for bus, socket in enumerate(lstopo(root, "--no-io").iterfind(".//*[@type='Package']")):
        last = first + len(socket.findall(".//*[@type='Core']")) - 1
        add_radeon(tree, f"0000:{bus + 1:02x}:00.0",
                   {"local_cpulist": socket.findall(".//*[@type='PU']")[-1].get("os_index")})
        expected.append(f"{first}-{last}" if last > first else str(first))
        first = last + 1
    assert column(gres_lines(accelctl.run("export", "gres").stdout), "Cores") == expected
