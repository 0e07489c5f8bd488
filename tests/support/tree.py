"""Machines made of files, laid out as the kernel lays them out."""

import os
from pathlib import Path

MIB = 2**20
GIB = 2**30

# Puts a tree in place of this machine's own files, in a mount namespace of its own.
AS_LIVE = """
set -e
tree=$1; shift
touch "$tree/dev/null"
mount --bind /dev/null "$tree/dev/null"
mkdir -p "$tree/dev/shm"
mount --bind /dev/shm "$tree/dev/shm" # the tests' own files may lie there
mount --bind "$tree/sys" /sys
mount --bind "$tree/proc/driver" /proc/driver
mount --rbind "$tree/dev" /dev
exec "$@"
"""


def live_command(tree):
    """The start of a command line that runs with the tree as the machine's own."""
    return ["unshare", "--map-root-user", "--mount", "sh", "-c", AS_LIVE, "sh", os.fspath(tree)]


def write(directory, files):
    """Writes each value as sysfs would, and replaces an earlier file in one step."""
    for name, value in files.items():
        path = Path(directory) / name
        path.parent.mkdir(parents=True, exist_ok=True)
        if value is None:
            path.unlink(missing_ok=True)
            continue
        new = path.with_name("." + path.name)
        new.write_bytes(value if isinstance(value, bytes) else f"{value}\n".encode())
        new.replace(path)


def link(path, target):
    path.parent.mkdir(parents=True, exist_ok=True)
    target.mkdir(parents=True, exist_ok=True)
    path.symlink_to(os.path.relpath(target, path.parent))


def under(prefix, files):
    return {f"{prefix}/{name}": value for name, value in files.items()}


class Tree:
    def __init__(self, root):
        self.root = Path(root)
        for name in ("sys", "proc/driver", "dev"):
            (self.root / name).mkdir(parents=True)

    def __fspath__(self):
        return str(self.root)

    def write(self, files):
        write(self.root, files)

    def _attach(self, bus, device, driver, files):
        write(device, files)
        if driver:
            link(device / "driver", self.root / f"sys/bus/{bus}/drivers/{driver}")
        link(self.root / f"sys/bus/{bus}/devices" / device.name, device)
        return device

    def pci(self, address, vendor, product, pci_class=0x030000, driver=None, files=(), via=()):
        """via lists the bridges above it, from the root port down."""
        route = [*via, address]
        device = self.root.joinpath(f"sys/devices/pci{route[0][:-5]}", *route)
        ids = {"vendor": f"0x{vendor:04x}", "device": f"0x{product:04x}",
               "class": f"0x{pci_class:06x}", "numa_node": -1}
        return self._attach("pci", device, driver, {**ids, **dict(files)})

    def interface(self, name, address, via, numa_node, rdma=None):
        device = self.pci(address, 0x15b3, 0x1021, 0x020700, files={"numa_node": numa_node},
                          via=via)
        for kind, each in (("net", name), ("infiniband", rdma)):
            if each:
                link(self.root / f"sys/class/{kind}/{each}", device / kind / each)

    def platform(self, name, driver, files):
        return self._attach("platform", self.root / "sys/devices/platform" / name, driver, files)

    def unplug(self, device):
        (self.root / "sys/bus/pci/devices" / device.name).unlink()

    def node(self, path, **answers):
        """A device node that the fake ioctl() answers for."""
        self.write({path.lstrip("/"): "\n".join(f"{k}={v}" for k, v in answers.items())})

    def memory(self, total, available=0):
        self.write({"proc/meminfo": f"MemTotal:  {total // 1024} kB\nMemFree:  4 kB\n"
                                    f"MemAvailable:  {available // 1024} kB"})

    def kfd_node(self, number, address, memory=None, **properties):
        domain, bus, rest = address.split(":")
        slot, function = rest.split(".")
        location = int(bus, 16) << 8 | int(slot, 16) << 3 | int(function)
        lines = {"simd_count": 152, "location_id": location, "domain": int(domain, 16),
                 "local_mem_size": 0, **properties}
        node = self.root / f"sys/class/kfd/kfd/topology/nodes/{number}"
        write(node, {"properties": "\n".join(f"{k} {v}" for k, v in lines.items())})
        if memory:
            write(node, {"mem_banks/0/properties": f"heap_type 1\nsize_in_bytes {memory}"})


def drm(card, render):
    return {f"drm/card{card}/dev": f"226:{card}", f"drm/card{card}-DP-1/status": "connected",
            f"drm/renderD{render}/dev": f"226:{render}"}


def add_radeon(tree, address="0000:03:00.0", files=(), via=()):
    """A discrete amdgpu card with every common file."""
    return tree.pci(address, 0x1002, 0x73bf, driver="amdgpu", via=via, files={
        **drm(1, 129), "revision": "0xc0", "numa_node": 1, "local_cpulist": "8-15",
        "power/runtime_status": "active", "vbios_version": "113-TEST",
        "mem_info_vram_total": 16 * GIB, "mem_info_vram_used": GIB,
        "mem_info_gtt_total": 32 * GIB, "mem_info_gtt_used": MIB,
        "gpu_busy_percent": 37, "mem_busy_percent": 5,
        **under("hwmon/hwmon3", {
            "name": "amdgpu", "temp1_label": "edge", "temp1_input": 56000,
            "temp2_label": "junction", "temp2_input": 61000,
            "temp3_label": "mem", "temp3_input": 58000,
            "power1_average": 36500000, "power1_cap": 255000000, "in0_input": 775,
            "freq1_input": 2100000000, "freq2_input": 1000000000,
            "fan1_input": 900, "pwm1": 51}),
        **dict(files)})


def nvidia_address(index):
    """Where the fake libraries put their GPU of this index."""
    return f"0000:{0x1a + 0x10 * index:02x}:00.0"


def nvidia_uuid(index):
    return f"GPU-a{index:03x}c0de-0000-4000-8000-00000000cafe"


def add_nvidia(tree, index, files=()):
    address = nvidia_address(index)
    tree.write({
        "proc/driver/nvidia/version":
            "NVRM version: NVIDIA UNIX Open Kernel Module for x86_64  575.57.08  Release Build\n"
            "GCC version:  gcc version 12.2.0",
        f"proc/driver/nvidia/gpus/{address}/information":
            f"Model: \t\t NVIDIA H100 80GB HBM3\nIRQ:   \t\t 18\n"
            f"GPU UUID: \t {nvidia_uuid(index)}\nVideo BIOS: \t ??.??.??.??.??\n"
            f"Bus Location: \t {address}\nDevice Minor: \t {index ^ 2}\nGPU Excluded:\t No"})
    return tree.pci(address, 0x10de, 0x2330, 0x030200, "nvidia", {
        "numa_node": index // 4, "power/runtime_status": "active", **dict(files)})


def add_nvidia_server(tree):
    return [add_nvidia(tree, index) for index in range(8)]


def add_arc_cards(tree, count):
    """Where the fake Level Zero puts its cards, which is where the fake NVML does."""
    return [tree.pci(nvidia_address(index), 0x8086, 0x56a0, driver="i915")
            for index in range(count)]
