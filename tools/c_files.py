"""Reads C files far enough to tell which depends on which. It relies on clang-format's layout."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

STRING = r'"(?:\\.|[^"\\\n])*"' + r"|'(?:\\.|[^'\\\n])*'"
STRING_OR_COMMENT = re.compile(rf"({STRING})|/\*.*?\*/|//[^\n]*", re.S)
INCLUDE = re.compile(r'\s*#\s*include\s*[<"]([^>"]+)[>"]')

# At the left margin: a function with its body, or an object with its value.
DEFINITION = re.compile(
    r"^(static\s)?(?:[\w*]+\s+)*\**(\w+)(?:\([^;{}]*\)\n\{|(?:\[[^\]\n]*\])* =)", re.M)
USE = re.compile(r"(?<![\w.>])(?:&(\w+)|(\w+)(?=\s*[(\[.,;}]))")


@dataclass
class CFile:
    path: Path
    code: str  # without its comments, and with each line in its place
    includes: list[tuple[int, str]]


# For each file, the files that it depends on, each with a name that makes it so.
Graph = dict[Path, dict[Path, str]]


def read_c_files(root: Path, directories: list[str]) -> list[CFile]:
    files = []
    for path in sorted(path for name in directories for path in (root / name).rglob("*")):
        if path.suffix not in (".c", ".h", ".def"):
            continue
        code = STRING_OR_COMMENT.sub(lambda found: found[1] or "\n" * found[0].count("\n"),
                                     path.read_text())
        includes = [(number, found[1]) for number, line in enumerate(code.splitlines(), 1)
                    if (found := INCLUDE.match(line))]
        files.append(CFile(path.relative_to(root), code, includes))
    return files


def may_link(user: Path, owner: Path) -> bool:
    """Two programs can define one name, so a use goes to its own program or to shared code."""
    is_shared = owner.parts[0] == "lib" or (user.parts[0], owner.parts[1]) == ("cli", "common")
    return is_shared or owner.parts[:2] == user.parts[:2]


def build_graph(files: list[CFile]) -> Graph:
    paths = {file.path for file in files}
    codes = {file.path: re.sub(STRING, '""', file.code) for file in files}
    owners: dict[str, list[Path]] = {}
    for path, code in codes.items():
        for static, name in DEFINITION.findall(code):
            if not static and path.suffix == ".c":
                owners.setdefault(name, []).append(path)

    graph: Graph = {path: {} for path in paths}
    for file in files:
        edges = graph[file.path]
        for _, header in file.includes:
            for base in (file.path.parent, Path(file.path.parts[0]), Path("include")):
                if base / header in paths:
                    edges[base / header] = "#include"
        if file.path.suffix != ".c":
            continue
        own = {name for _, name in DEFINITION.findall(codes[file.path])}
        for name in sorted({"".join(use) for use in USE.findall(codes[file.path])} - own):
            for owner in owners.get(name, []):
                if may_link(file.path, owner):
                    edges.setdefault(owner, name)
    return graph


def find_cycles(files: list[CFile]) -> Iterator[str]:
    """Each as "a.c -(name)-> b.c -(name)-> a.c"."""
    graph = build_graph(files)
    done: set[Path] = set()

    def visit(trail: list[Path]) -> Iterator[str]:
        for target in graph[trail[-1]]:
            if target in trail:
                cycle = trail[trail.index(target):] + [target]
                yield "".join(f"{a} -({graph[a][b]})-> " for a, b in zip(cycle, cycle[1:])) + \
                    str(target)
            elif target not in done:
                yield from visit(trail + [target])
        done.add(trail[-1])

    for path in sorted(graph):
        if path not in done:
            yield from visit([path])
