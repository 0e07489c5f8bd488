"""A real one-node Slurm, with our gres.conf and hooks on the fake NVML."""

import json
import os
import shutil
import subprocess

from support.clocks import journals, nvml_settings
from support.jobs import await_job_monitors
from support.product import BUILD, SOURCE, as_live, require
from support.tree import add_nvidia, nvidia_uuid

PATH = f"{os.environ['PATH']}:/usr/sbin"

# In a network namespace of its own, so it listens on nothing but that namespace's loopback.
CLUSTER = """
mount -t tmpfs none /etc/default
mount -t tmpfs none /mnt
mkdir /mnt/state /mnt/spool /mnt/hooks
cd /mnt
ip link set lo up
ip address add 127.0.0.2/8 dev lo
export SLURM_CONF=/mnt/slurm.conf

accelctl export gres --output gres.conf
cp "$HOOKS/prolog" "$HOOKS/epilog" hooks
env | sed -nE "s/^(PATH|LD_LIBRARY_PATH|FAKE_SCRIPTS|ACCELCTL_\\w+)=(.*)/export \\1='\\2'/p" \
    >/etc/default/accelctl-slurm
echo CgroupPlugin=cgroup/v1 >cgroup.conf
cat >slurm.conf <<END
ClusterName=test
SlurmctldHost=localhost
SlurmUser=root
AuthType=auth/munge
AuthInfo=socket=/mnt/munge.sock
CommunicationParameters=NoInAddrAny,NoCtldInAddrAny
StateSaveLocation=/mnt/state
SlurmdSpoolDir=/mnt/spool
SlurmctldPidFile=/mnt/controller.pid
SlurmdPidFile=/mnt/node.pid
ProctrackType=proctrack/linuxproc
SelectType=select/cons_tres
SelectTypeParameters=CR_Core
GresTypes=gpu
Prolog=/mnt/hooks/prolog
Epilog=/mnt/hooks/epilog
NodeName=n1 NodeHostname=localhost CPUs=2 Sockets=1 CoresPerSocket=2 \
$(sed -n 's/^# Gres=/Gres=/p' gres.conf)
PartitionName=all Nodes=n1 Default=YES
SlurmdParameters=config_overrides
END

await() {
    for _ in $(seq 600); do
        ! eval "$1" || return 0
        sleep 0.1
    done
    echo "never came: $1"
    return 1
}
mungekey -c -k /mnt/munge.key
munged -F -f --key-file=/mnt/munge.key --socket=/mnt/munge.sock --pid-file=/mnt/munge.pid \
    --seed-file=/mnt/munge.seed >&2 &
daemons=$!
trap 'kill $daemons; wait' EXIT
await '[ -S munge.sock ]'
slurmctld -D >&2 &
daemons="$! $daemons"
slurmd -D -N n1 >&2 &
daemons="$! $daemons"
await '[ "$(sinfo -h -o %t)" = idle ]'

# The first job takes Slurm's GPU 0, so that the second's are not simply the first two.
srun --gres=gpu:1 sh -c 'touch first; until [ -e second ]; do sleep 0.1; done' &
first=$!
await '[ -e first ]'
srun --gres=gpu:2 --gpu-freq=low sh -c \
    'echo "$SLURM_STEP_GPUS"; cd "$FAKE_SCRIPTS"; grep . nvml.*.graphics; touch /mnt/second'
wait $first
await '[ -z "$(squeue -h)" ]'

# With the accounting broken, a job still runs and the node stays up.
echo 'export ACCELCTL_STATE_DIR=/dev/null/broken' >>/etc/default/accelctl-slurm
srun --gres=gpu:1 --gpu-freq=low echo ran
await '[ -z "$(squeue -h)" ]'
await '[ "$(sinfo -h -o %t)" = idle ]'
"""


def test_a_jobs_devices_change_return_and_have_a_report(tree, accelctl, nvml, tmp_path):
    require(os.geteuid() == 0 and all(shutil.which(name, path=PATH) for name in (
        "slurmctld", "slurmd", "srun", "munged", "ip")), "root and Slurm")
    for index in range(4):
        add_nvidia(tree, index)
    for name in (0, 1, 2, 3, "ctl"):
        (tree.root / f"dev/nvidia{name}").symlink_to("/dev/null")
    (tree.root / "dev/urandom").touch()
    nvml.set(count=4)
    live = ["unshare", "--net", *as_live(tree)[2:]]
    del accelctl.env["LD_PRELOAD"]
    done = subprocess.run(
        ["unshare", "--mount", "sh", "-ec", 'mount --bind /dev/urandom "$0"; exec "$@"',
         tree.root / "dev/urandom", *live, "bash", "-ec", CLUSTER],
        capture_output=True, text=True, timeout=300, stdin=subprocess.DEVNULL,
        env={**accelctl.env, "PATH": f"{BUILD}:{PATH}", "HOOKS": SOURCE / "packaging/slurm",
             "HWLOC_SYNTHETIC": "pack:1 core:2 pu:1", "ACCELCTL_REPORTS": tmp_path / "reports"})
    assert done.returncode == 0, done.stdout + done.stderr
    assert done.stdout.splitlines() == [
        "1,2", "nvml.1.graphics:345 345", "nvml.2.graphics:345 345", "ran"]
    await_job_monitors(accelctl)
    assert (nvml_settings(accelctl), journals(accelctl)) == ({}, [])
    report = json.loads((tmp_path / "reports/2.json").read_text())
    assert [device["id"] for device in report["devices"]] == [nvidia_uuid(1), nvidia_uuid(2)]
    assert report["complete"] and report["energy_joules"] > 0
