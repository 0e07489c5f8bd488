"""What the library exports and needs, and how it installs."""

import re

import pytest

from support.builds import QUICK, compile_in, output, run
from support.installed import Installed
from support.product import BUILD, SOURCE
from support.tree import add_radeon

HEADERS = sorted((SOURCE / "include/accelctl").glob("*.h"))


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
    run(*compiler.split(), "-fsyntax-only", "-pedantic-errors", "-Wall", "-Wextra", "-Wconversion",
        "-Werror", f"-I{SOURCE}/include", *HEADERS)


CALLS = "void {}(void)\n{{\n\t{}();\n}}\n"


@pytest.mark.parametrize("files, says", [
    ({"lib/model/a.c": '#include "host/host.h"'}, "in a layer above model"),
    ({"lib/pick/a.c": '#include "job/job.h"'}, "in a layer above pick"),
    ({"lib/pick/a.c": '#include "core/context.h"'}, "private to the core"),
    ({"lib/other/a.c": "#include <stdio.h>"}, "not a known layer"),
    ({"cli/top/a.c": '#include "model/x.h"'}, "not a public header"),
    ({"lib/host/a.c": "#include <unistd.h>"}, "belongs in lib/platform"),
    ({"libexec/worker/a.c": "#ifdef _WIN32"}, "belongs in lib/platform"),
    ({"lib/core/a.c": '/* "/sys" */\nread("/proc/1");'}, "a.c:2: /proc belongs in a linux/"),
    ({"lib/core/a.c": 'f(ATTR_ALIAS_NVML); /* NVML */\nfind("nvml");'}, "a.c:2: nvml names a"),
    ({"lib/core/a.c": CALLS.format("a", "b"), "lib/core/b.c": CALLS.format("b", "a")},
     "cycle: lib/core/a.c -(b)-> lib/core/b.c -(a)-> lib/core/a.c"),
    ({"lib/util/a.h": '#include "util/b.h"', "lib/util/b.h": '#include "util/a.h"'}, "cycle"),
])
def test_the_layer_check_finds_each_fault(tmp_path, files, says):
    for name, text in files.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text)
    done = run("python3", SOURCE / "tools/check_layers.py", tmp_path, status=1)
    assert says in done.stderr and len(done.stderr.splitlines()) == 1


@pytest.mark.parametrize("compiler", ["cc", "c++ -xc++"])
def test_an_installed_tree_works_from_anywhere(tree, accelctl, nvml, tmp_path, compiler):
    add_radeon(tree)
    installed = Installed(tmp_path / "stage")
    run(*compiler.split(), SOURCE / "examples/watch.c", "-o", tmp_path / "watch",
        *installed.flags("--cflags", "--libs"))
    assert "37% busy" in output(tmp_path / "watch", env={
        "LD_LIBRARY_PATH": installed.libraries, "ACCELCTL_MACHINE": tree.root})
    (command,) = tmp_path.glob("stage/**/bin/accelctl")
    assert "H100" in output(command, "--sources", "nvml", "--strict", env=accelctl.env)


@pytest.mark.slow
def test_each_library_can_be_left_out(tmp_path):
    run("meson", "setup", tmp_path, SOURCE, *QUICK, "-Dtests=disabled", "-Dnvml=false",
        "-Dcuda=false", "-Dlevel_zero=false")
    compile_in(tmp_path, "product")
    library = tmp_path / "lib/libaccelctl.so.0"
    assert not re.search(rb"nvmlInit|cuInit|zesInit", library.read_bytes())
    assert {symbol.split("@")[0] for symbol in defined("--dynamic", library)} == declared()
    refusal = run(tmp_path / "accelctl", "--sources", "cuda", status=2)
    assert refusal.stderr.endswith("it has auto, tools, kernel\n")
