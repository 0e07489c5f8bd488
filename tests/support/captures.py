"""Comparing a capture's answers with the direct ones."""

import json


def comparable(document, *volatile):
    """Without what a second look at the same machine would not repeat either."""
    if isinstance(document, list):
        return [comparable(item, *volatile) for item in document]
    if not isinstance(document, dict):
        return document
    return {key: comparable(value, *volatile) for key, value in document.items()
            if key not in ("time", "start_seconds", "reading_seconds", *volatile)}


def replay(accelctl, path, *words, status=0):
    """With no library, no preloaded fake, no tool and none of the machine's files."""
    return accelctl.elsewhere(path).run(*words, status=status)


def lines_of(done):
    return [json.loads(line) for line in done.stdout.splitlines()]


QUESTIONS = [["list"], ["list", "--fields", "all,aliases"], ["sample", "--interval", "0.02"],
             ["sample", "--interval", "0.02", "--fields", "all"], ["topo"]]


def assert_replay_is_the_same(accelctl, path, *flags, masked=False, questions=QUESTIONS):
    accelctl.run("capture", "--output", path, "--interval", 0.02, *flags,
                 *([] if masked else ["--no-mask"]))
    volatile = ["board_id"] if masked else []
    for words in questions:
        direct = accelctl.json(*words, *flags)
        assert direct["devices"] or not direct["problems"]
        replayed = accelctl.elsewhere(path).json(*words)
        assert comparable(replayed, *volatile) == comparable(direct, *volatile), words
