"""Checks that includes point one way, and that only the host layer includes the system's doors."""

import re
import sys
from collections.abc import Iterator
from pathlib import Path

LAYERS = ["model", "host", "sources", "context", "plan", "job", "doctor", "verify", "capture"]
SYSTEM_DOORS = re.compile(r"(unistd|fcntl|dirent|dlfcn|spawn|poll|signal|time|sys/(?!types)\w+)\.h")
INCLUDE = re.compile(r'^\s*#\s*include\s*[<"]([^>"]+)[>"]')


def objection(path: Path, header: str) -> str | None:
    top, reached = path.parts[0], header.split("/")[0]
    if reached == "..":
        return "climbs out of its directory"
    if top in ("cli", "examples", "include") and reached in LAYERS:
        return "is not a public header"
    if top != "lib":
        return None
    layer = path.parts[1]
    if reached in LAYERS and LAYERS.index(reached) > LAYERS.index(layer):
        return f"is in a layer above {layer}"
    # The ioctl declarations need its macros, and nothing else of it.
    if layer != "host" and SYSTEM_DOORS.fullmatch(header) and path.name != "ioctl_abi.h":
        return "belongs in lib/host"
    return None


def objections(root: Path) -> Iterator[str]:
    for top in ("include", "lib", "worker", "helper", "cli", "examples"):
        for path in sorted((root / top).rglob("*.[ch]")):
            for number, line in enumerate(path.read_text().splitlines(), 1):
                match = INCLUDE.match(line)
                why = match and objection(path.relative_to(root), match[1])
                if match and why:
                    yield f"{path.relative_to(root)}:{number}: {match[1]} {why}"


if __name__ == "__main__":
    found = list(objections(Path(sys.argv[1] if len(sys.argv) > 1 else ".")))
    sys.exit("\n".join(found) or None)
