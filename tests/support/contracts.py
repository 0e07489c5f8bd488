"""Lists of the names that programs rely on, and how today's product is compared with them.

A list is {group: {name: type}}, and in its file a line of "GROUP NAME TYPE" for each name. What the
product shows is a sequence of (group, {name: type}), in which a group may come many times.
"""

from graphlib import TopologicalSorter

UNKNOWN = "null"
JSON_TYPES = {bool: "boolean", int: "integer", float: "real", str: "string", list: "array",
              dict: "object", type(None): UNKNOWN}


def parse(text):
    groups = {}
    for group, name, kind in map(str.split, text.splitlines()):
        groups.setdefault(group, {})[name] = kind
    return groups


def unparse(groups):
    return "".join(f"{group} {name} {kind}\n" for group in sorted(groups)
                   for name, kind in groups[group].items())


def json_groups(path, value):
    """Each object is a group that is named by its path, and each array one with the name "[]"."""
    if isinstance(value, dict):
        yield path, {key: JSON_TYPES[type(item)] for key, item in value.items()}
        for key, item in value.items():
            yield from json_groups(f"{path}.{key}", item)
    elif isinstance(value, list):
        for item in value:
            yield path, {"[]": JSON_TYPES[type(item)]}
            yield from json_groups(f"{path}[]", item)


def types_of(shown):
    """A value may always be unknown, so null is a type only where there never was another."""
    kinds = {}
    for group, names in shown:
        for name, kind in names.items():
            kinds.setdefault((group, name), set()).add(kind)
    return {key: "|".join(sorted(found - {UNKNOWN})) or UNKNOWN for key, found in kinds.items()}


def breaks(stored, shown):
    """What was removed, changed its type or changed its place. Additions are no break."""
    found, today = set(), types_of(shown)
    for group, names in stored.items():
        for name, kind in names.items():
            if (group, name) not in today:
                found.add(f"{group}: {name} is gone")
            elif kind not in (UNKNOWN, today[group, name]):
                found.add(f"{group}: {name} was {kind} and is {today[group, name]}")
    for group, names in shown:
        places = {name: place for place, name in enumerate(stored.get(group, ()))}
        old = [name for name in names if name in places]
        found.update(f"{group}: {first} now comes before {second}"
                     for first, second in zip(old, old[1:]) if places[first] > places[second])
    return sorted(found)


def extended(stored, shown):
    """The list with the additions, in an order that agrees with every group that was shown."""
    orders, today = {}, types_of(shown)
    for group, names in [*stored.items(), *shown]:
        order, before = orders.setdefault(group, TopologicalSorter()), []
        for name in names:
            order.add(name, *before)
            before = [name]
    return {group: {name: today[group, name] for name in order.static_order()}
            for group, order in orders.items() if any(key[0] == group for key in today)}
