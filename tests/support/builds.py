"""Further builds of the product, made as its users would make them."""

import os
import shutil
import subprocess

from support.product import SOURCE, require

# Compiling is most of the cost of these tests.
QUICK = ["--buildtype=plain", "--werror"]


def need(*programs):
    for program in programs:
        require(shutil.which(program), program)


def run(*command, status=0, **options):
    """It reads options["input"], or else nothing."""
    done = subprocess.run(list(map(str, command)), capture_output=True, text=True,
                          **{"input": "", **options})
    assert done.returncode == status, done.stdout[-6000:] + done.stderr[-6000:]
    return done


def output(*command, **options):
    return run(*command, **options).stdout


def compile_in(build, *targets, **options):
    """With one job for each core that this process may use; ninja would take two more."""
    run("ninja", "-C", build, f"-j{len(os.sched_getaffinity(0))}", *targets, **options)


def copy_checkout(directory):
    for name in output("git", "-C", SOURCE, "ls-files", "-z", "--cached", "--others",
                       "--exclude-standard").split("\0"):
        if (SOURCE / name).is_file():
            (directory / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(SOURCE / name, directory / name)
    return directory
