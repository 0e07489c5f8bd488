"""Our declarations of vendors' interfaces, against the vendors' own headers."""

import shutil
import subprocess

import pytest

from support.product import require
from support.references import SOURCE, header_flags

HERE = SOURCE / "tests/reference"


def compile_against_vendors(source, library=SOURCE / "lib"):
    require(header_flags(), "the vendors' headers")
    return subprocess.run(["cc", "-fsyntax-only", "-w", f"-I{library}", *header_flags(), source],
                          capture_output=True, text=True)


@pytest.mark.parametrize("source", sorted(path.name for path in HERE.glob("*_abi.c")))
def test_they_agree(source):
    done = compile_against_vendors(HERE / source)
    assert done.returncode == 0, done.stderr


@pytest.mark.parametrize("right, wrong", [
    ("(nvml_device, unsigned long long *)", "(nvml_device, unsigned *)"),
    ("NVML_GPU_IS_LOST = 15", "NVML_GPU_IS_LOST = 16"),
    ("short_bus_id[16]", "short_bus_id[32]"),
])
def test_a_mistake_would_be_caught(tmp_path, right, wrong):
    shutil.copytree(SOURCE / "lib/sources", tmp_path / "sources")
    header = tmp_path / "sources/nvml/abi.h"
    header.write_text(header.read_text().replace(right, wrong))
    assert "static assertion" in compile_against_vendors(HERE / "nvml_abi.c", tmp_path).stderr
