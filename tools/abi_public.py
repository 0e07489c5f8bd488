"""Reduces abidw's description, on standard input, to what a program that uses the library sees.

libabigail 2.2's own ways of leaving out private types also lose the parameters that point to them.
"""

import sys
from xml.etree import ElementTree


def main() -> None:
    corpus = ElementTree.parse(sys.stdin).getroot()
    units = corpus.findall("abi-instr")
    types = {item.attrib["id"]: item for unit in units for item in unit if "id" in item.attrib}
    kept = {item.attrib["elf-symbol-id"]: item for unit in units for item in unit
            if "elf-symbol-id" in item.attrib}

    pending = list(kept.values())
    while pending:
        item = pending.pop()
        if item.tag == "class-decl":  # Every public structure is an opaque handle.
            del item[:]
            item.text = None
            item.attrib.pop("size-in-bits", None)
            item.set("is-declaration-only", "yes")
        for used in {part.attrib["type-id"] for part in item.iter() if "type-id" in part.attrib}:
            if used not in kept:
                kept[used] = types[used]
                pending.append(types[used])

    # One sorted unit, so that moving a function to another file changes nothing.
    for unit in units:
        corpus.remove(unit)
    whole = ElementTree.SubElement(corpus, "abi-instr", {**units[0].attrib, "path": "public"})
    whole.extend(kept[key] for key in sorted(kept, key=lambda key: (key not in types, key)))
    ElementTree.indent(corpus)
    print(ElementTree.tostring(corpus, encoding="unicode").replace('"', "'"))


if __name__ == "__main__":
    main()
