"""The build, installed under a directory."""

import os
import subprocess

from support.fake import BUILD


def succeed(*command, **options):
    done = subprocess.run(command, capture_output=True, text=True, **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


class Installed:
    def __init__(self, stage):
        succeed("meson", "install", "-C", BUILD, "--no-rebuild", "--destdir", stage)
        (pc,) = stage.glob("**/accelctl.pc")
        self.libraries = pc.parent.parent
        self.build_env = {**os.environ, "PKG_CONFIG_PATH": str(pc.parent),
                          "PKG_CONFIG_SYSROOT_DIR": str(stage)}

    def flags(self, *which):
        return succeed("pkg-config", *which, "accelctl", env=self.build_env).split()
