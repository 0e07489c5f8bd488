"""Where the independent references lie. Run alone, it prints the flags for their headers."""

import os
import subprocess
import tarfile
from pathlib import Path
from xml.etree import ElementTree

SOURCE = Path(__file__).resolve().parents[2]

# What ./dev installs from conda-forge.
REFERENCES = SOURCE / ".deps/references"

# Other people's machines, which are not ours to ship: corpus/ and tools/check-corpus.
SHARED = Path(os.environ.get("ACCELCTL_SHARED", SOURCE.parent / "shared"))
MACHINES = SHARED / "corpus/machines"


def header_flags():
    cuda = REFERENCES.glob("targets/*/include")
    kernel = REFERENCES.glob("*/sysroot/usr/include")
    return [flag for path in [*cuda, *kernel] for flag in ("-isystem", str(path))]


def machine_names():
    return sorted(path.name.removesuffix(".tar.gz") for path in MACHINES.glob("*.tar.gz"))


def unpack(name, directory):
    with tarfile.open(MACHINES / f"{name}.tar.gz") as archive:
        archive.extractall(directory)
    return Path(directory)


def lstopo(root, *flags):
    """The top of hwloc's tree of that machine."""
    xml = subprocess.check_output(
        ["lstopo-no-graphics", *flags, "--disallowed", "--of", "xml", "-"], stderr=subprocess.PIPE,
        env={"PATH": os.environ["PATH"], "HWLOC_FSROOT": root, "HWLOC_COMPONENTS": "linux,stop"})
    return ElementTree.fromstring(xml).find("object")


def add_what_rocm_smi_needs(root):
    """A capture of one card lacks the module's state, and may lack its render and KFD nodes."""
    (device,) = (path.resolve() for path in (root / "sys/bus/pci/devices").iterdir())
    (root / "sys/module/amdgpu").mkdir(parents=True, exist_ok=True)
    (root / "sys/module/amdgpu/initstate").write_text("live\n")
    for name in ("proc/driver", "dev/shm"):
        (root / name).mkdir(parents=True, exist_ok=True)
    render = device / "drm/renderD128"
    if not render.exists():
        render.mkdir()
        (render / "device").symlink_to("../..")
        (root / "sys/class/drm/renderD128").symlink_to(
            os.path.relpath(render, root / "sys/class/drm"))
    if (root / "sys/class/kfd").exists():
        return
    node = root / "sys/class/kfd/kfd/topology/nodes/1"
    (node / "io_links").mkdir(parents=True)
    (node / "gpu_id").write_text("1234\n")
    (node / "name").write_text("gpu\n")
    (node / "properties").write_text(
        f"cpu_cores_count 0\nsimd_count 160\nlocation_id {int(device.name[5:7], 16) << 8}\n"
        "domain 0\ndrm_render_minor 128\nhive_id 0\nunique_id 0\nvendor_id 4098\n"
        "gfx_target_version 0\nmem_banks_count 0\narray_count 8\nsimd_arrays_per_engine 2\n"
        "cu_per_simd_array 10\nsimd_per_cu 2\n")


if __name__ == "__main__":
    print(*header_flags())
