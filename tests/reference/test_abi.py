"""The library's ABI against the stored one, and that the comparison can fail."""

import re
import shutil
from xml.etree import ElementTree

import pytest

from support.builds import need, run
from support.product import BUILD, SOURCE

TOOL = SOURCE / "tools/abi"
LIBRARY = BUILD / "lib/libaccelctl.so"
BASELINE = SOURCE / "tests/stored/abi"


@pytest.fixture(autouse=True)
def libabigail():
    need("abidw", "abidiff")


def test_the_abi_is_kept():
    run(TOOL, "check", LIBRARY)


def test_the_baseline_holds_no_path_and_nothing_private():
    text = "".join(file.read_text() for file in BASELINE.iterdir())
    assert "name='accel_open'" in text and "name='ACCEL_REQUEST_IDLE'" in text
    assert not re.search(r"='[^']*/", text)
    assert "<data-member" not in text


def test_the_baseline_holds_every_function_and_parameter():
    headers = "".join(file.read_text() for file in SOURCE.glob("include/accelctl/*.h"))
    headers = re.sub(r"/\*.*?\*/", "", headers, flags=re.S)
    declared = dict(re.findall(r"^ACCEL_API [^(;]*?\b(accel_\w+)\(([^;]*)\);", headers, re.M))
    functions = ElementTree.parse(BASELINE / "functions.xml").findall("*/function-decl")
    assert declared and {function.get("name") for function in functions} == set(declared)
    for function in functions:
        listed = re.sub(r"\([^()]*\)", "", declared[function.get("name")])
        assert len(function.findall("parameter")) == (listed != "void") + listed.count(",")


def test_a_library_without_debugging_information_is_refused(tmp_path):
    run("objcopy", "--strip-debug", LIBRARY, tmp_path / "stripped.so")
    assert "no debugging" in run(TOOL, "check", tmp_path / "stripped.so", status=1).stderr


@pytest.mark.parametrize("old, new, culprit", [
    ("int accel_b(struct accel_handle *h) { return h->a; }", "", "accel_b"),
    ("RED, GREEN", "GREEN, RED", "GREEN"),
    ("RED, GREEN", "RED", "GREEN"),
    ("int accel_b", "long accel_b", "accel_b"),
    ("FAST = 1", "FAST = 2", "FAST"),
    ("struct accel_handle *h) { return h->a;", "int *h) { return *h;", "accel_b"),
    ("struct accel_handle *h) { return h->a;", "void) { return 0;", "accel_b"),
    ("accel_handle", "accel_other", "accel_b"),
    ("RED, GREEN", "RED, GREEN, BLUE", None),
    ("int accel_b", "void accel_c(void) {} int accel_b", None),
    ("int a;", "long z; int a;", None),
], ids=["function removed", "values changed", "value removed", "result widened", "flag changed",
        "argument changed", "argument removed", "handle changed",
        "value added", "function added", "handle grown"])
def test_only_what_breaks_a_program_fails(tmp_path, old, new, culprit):
    # The tool takes the headers and the baseline from the checkout that it lies in.
    tool = shutil.copytree(TOOL.parent, tmp_path / "tools") / "abi"
    (tmp_path / "include/accelctl").mkdir(parents=True)
    files = {"include/accelctl/a.h": "struct accel_handle;\nenum accel_colour { RED, GREEN };\n"
                                     "enum accel_flag { FAST = 1 };",
             "a.c": """#include "include/accelctl/a.h"
                       struct accel_handle { int a; };
                       int accel_a(enum accel_colour colour) { return colour; }
                       int accel_b(struct accel_handle *h) { return h->a; }"""}

    def build_and(verb, before, after, status):
        for name, text in files.items():
            (tmp_path / name).write_text(text.replace(before, after))
        run("cc", "-g", "-shared", "-fPIC", "a.c", "-o", "a.so", cwd=tmp_path)
        return run(tool, verb, "a.so", cwd=tmp_path, status=status).stdout

    build_and("update", old, old, 0)
    assert (culprit or "") in build_and("check", old, new, 1 if culprit else 0)
