"""Topologies, against lstopo's tree and through Graphviz."""

import itertools
import subprocess
from xml.etree import ElementTree

import pytest

from support.builds import need
from support.hwloc import ancestries, class_in_hwloc
from support.references import lstopo, unpack
from support.tree import add_radeon


def add_bridge_headers(root):
    """hwloc builds its tree from bus numbers in the bridges' headers, which the corpus lacks."""
    for device in (root / "sys/bus/pci/devices").iterdir():
        if (device / "config").exists() or not (device / "class").read_text().startswith("0x0604"):
            continue
        buses = [int(path.name[5:7], 16) for path in device.resolve().rglob("????:??:??.?")]
        header = bytearray(64)
        header[0x0a:0x0c], header[0x0e] = b"\x04\x06", 1
        header[0x18:0x1b] = int(device.name[5:7], 16), min(buses or [0]), max(buses or [0])
        if buses:
            (device / "config").write_bytes(header)


@pytest.mark.parametrize("machine", [
    "nvidia-dgx2-16x-v100", "nvidia-aws-g4dn-8x-t4", "nvidia-power9-4x-v100-lassen",
    "amd-8x-mi250x-tioga", "nec-8x-vector-engine"])
def test_pcie_classes_agree_with_lstopo(accelctl, corpus, tmp_path, machine):
    need("lstopo-no-graphics")
    root = unpack(machine, tmp_path / machine)
    add_bridge_headers(root)
    theirs = dict(ancestries(lstopo(root, "--whole-io")))
    topo = accelctl.elsewhere(root).json("topo")
    assert len(topo["devices"]) > 1
    for a, b in itertools.permutations(topo["devices"], 2):
        assert topo["links"][a["index"]][b["index"]]["pcie_path"] == class_in_hwloc(
            theirs[a["pci"]], theirs[b["pci"]]), (a["pci"], b["pci"])


def rendered_texts(accelctl):
    need("dot")
    done = subprocess.run(["dot", "-Tsvg"], input=accelctl.run("topo", "--dot").stdout, text=True,
                          capture_output=True, check=True)
    assert done.stderr == ""
    return [text.text for text in ElementTree.fromstring(done.stdout).iterfind(".//{*}text")]


def test_graphviz_draws_it_and_a_name_stays_text(tree, accelctl):
    assert rendered_texts(accelctl.elsewhere("demo:h100")).count("NV18") == 7
    name = '"]; x [label="\\N &lt; <b>'
    add_radeon(tree, files={"product_name": name})
    assert f"0: {name}" in rendered_texts(accelctl)
