"""The build, installed under a directory."""

import os

from support.builds import output, run
from support.fake import BUILD


class Installed:
    def __init__(self, stage):
        run("meson", "install", "-C", BUILD, "--no-rebuild", "--destdir", stage)
        (pc,) = stage.glob("**/accelctl.pc")
        self.libraries = pc.parent.parent
        self.build_env = {**os.environ, "PKG_CONFIG_PATH": str(pc.parent),
                          "PKG_CONFIG_SYSROOT_DIR": str(stage)}

    def flags(self, *which):
        return output("pkg-config", *which, "accelctl", env=self.build_env).split()
