"""What the library exports and needs, and how it installs."""

import os
import re
import subprocess

import pytest

from support.product import BUILD, SOURCE
from support.tree import add_radeon

HEADERS = sorted((SOURCE / "include/accelctl").glob("*.h"))


def output(*command, **options):
    return subprocess.run(command, capture_output=True, text=True, check=True, **options).stdout


def declared():
    text = "".join(header.read_text() for header in HEADERS)
    return set(re.findall(r"^ACCEL_API [^(;]*?\b(accel_\w+)\(", text, re.M))


def defined(*nm):
    lines = (line.split() for line in output("nm", "--defined-only", *nm).splitlines())
    return [words[2] for words in lines if len(words) == 3 and words[1] != "A"]


def test_exactly_the_public_functions_are_exported():
    versioned = defined("--dynamic", BUILD / "lib/libaccelctl.so")
    assert all("@@ACCELCTL_" in symbol for symbol in versioned)
    assert {symbol.split("@")[0] for symbol in versioned} == declared()
    assert set(defined("--extern-only", BUILD / "lib/libaccelctl.a")) == declared()


def test_the_library_needs_only_libc():
    needed = re.findall(r"NEEDED\s+(\S+)", output("objdump", "-p", BUILD / "lib/libaccelctl.so"))
    assert [name for name in needed if not name.startswith("ld-linux")] == ["libc.so.6"]


def test_the_library_is_a_good_guest():
    symbols = output("nm", "--dynamic", BUILD / "lib/libaccelctl.so")
    imported = set(re.findall(r"U _*(\w+?)(?:_chk)?@", symbols))
    assert "secure_getenv" in imported
    assert not imported & {"exit", "abort", "assert_fail", "printf", "fprintf", "puts", "perror",
                           "signal", "sigaction", "getenv", "setenv", "fork", "dlclose", "strtod",
                           "setlocale", "system", "popen"}


@pytest.mark.parametrize("compiler", ["gcc -xc -std=c99", "clang -xc -std=c11",
                                      "g++ -xc++ -std=c++11", "clang++ -xc++ -std=c++17"])
def test_each_header_compiles_alone_and_strictly(compiler):
    assert output(*compiler.split(), "-fsyntax-only", "-pedantic-errors", "-Wall", "-Wextra",
                  "-Wconversion", "-Werror", f"-I{SOURCE}/include", *HEADERS) == ""


def test_the_layer_check_objects(tmp_path):
    for name, text in {"lib/model/a.c": '#include "host/host.h"', "cli/b.c": '#include "model/x.h"',
                       "lib/sources/c.c": "#include <unistd.h>"}.items():
        (tmp_path / name).parent.mkdir(parents=True)
        (tmp_path / name).write_text(text)
    done = subprocess.run(["python3", SOURCE / "tools/check_layers.py", tmp_path],
                          capture_output=True, text=True)
    assert done.returncode == 1 and len(done.stderr.splitlines()) == 3


@pytest.mark.parametrize("compiler", ["cc", "c++ -xc++"])
def test_an_installed_tree_works_from_anywhere(tree, accelctl, nvml, tmp_path, compiler):
    add_radeon(tree)
    output("meson", "install", "-C", BUILD, "--no-rebuild", "--destdir", tmp_path / "stage")
    (pc,) = tmp_path.glob("stage/**/accelctl.pc")
    flags = output("pkg-config", "--cflags", "--libs", "accelctl", env={
        **os.environ, "PKG_CONFIG_PATH": pc.parent, "PKG_CONFIG_SYSROOT_DIR": tmp_path / "stage"})
    output(*compiler.split(), SOURCE / "examples/watch.c", "-o", tmp_path / "watch", *flags.split())
    assert "37% busy" in output(tmp_path / "watch", env={
        "LD_LIBRARY_PATH": pc.parent.parent, "ACCELCTL_MACHINE": tree.root})
    (installed,) = tmp_path.glob("stage/**/bin/accelctl")
    assert "H100" in output(installed, "--sources", "nvml", "--strict", env=accelctl.env)


def test_each_library_can_be_left_out(tmp_path):
    output("meson", "setup", tmp_path, SOURCE, "--buildtype=plain", "--werror", "-Dtests=disabled",
           "-Dnvml=false", "-Dcuda=false", "-Dlevel_zero=false")
    output("ninja", "-C", tmp_path, "product")
    library = tmp_path / "lib/libaccelctl.so.0.1.0"
    assert not re.search(rb"nvmlInit|cuInit|zesInit", library.read_bytes())
    assert {symbol.split("@")[0] for symbol in defined("--dynamic", library)} == declared()
    refusal = subprocess.run([tmp_path / "accelctl", "--sources", "cuda"], capture_output=True)
    assert refusal.returncode == 2 and refusal.stderr.endswith(b"it has auto, tools, kernel\n")
