"""Reading the tree in lstopo's XML."""


def ancestries(element, above=()):
    if element.get("pci_busid"):
        yield element.get("pci_busid"), above
    for child in element.findall("object"):
        yield from ancestries(child, (*above, element))


def class_in_hwloc(one, other):
    bridges = [[each for each in way if each.get("type") == "Bridge"] for way in (one, other)]
    shared = sum(a is b for a, b in zip(*bridges))
    if shared > 1:
        return "PIX" if max(map(len, bridges)) <= shared + 1 else "PXB"
    nodes = [next(each.get("nodeset") for each in reversed(way) if each.get("nodeset"))
             for way in (one, other)]
    return "PHB" if shared else "NODE" if nodes[0] == nodes[1] else "SYS"
