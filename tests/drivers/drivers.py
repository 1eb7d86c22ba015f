"""The drivers, and the environment that makes a program use each."""

import json
import os
import re
import subprocess
from dataclasses import dataclass, replace

import packages
from harness import BIN

CURRENT_MESA = r"llvmpipe.*Mesa (2[5-9]|[3-9]\d)\."
NAMES = ("swiftshader", "angle", "mesa", "amd")
# Whatever software Vulkan and OpenGL are installed. It is used only if named.
SYSTEM = "system"
# The compiler gives each variant of a task one speed-up fewer than the one before, in this order.
SPEED_UPS = ("narrow_arithmetic", "float_atomics", "half_arithmetic", "narrow_storage", "subgroups")
TIMEOUT = 600


@dataclass
class Driver:
    name: str
    target: str
    identity: str  # a pattern for the device's name followed by its driver's
    environment: dict
    # AMD's driver is on a stand-in for the kernel, which takes all work and does none.
    runs_nothing: bool = False
    has_wide_types: bool = True
    variants: str = ""  # for TIC_VARIANTS

    @property
    def label(self):
        return f"{self.name} {self.target} {self.variants}".rstrip()

    def with_each_variant(self):
        """Gives this driver once for each setting, which together reach all the variants that it can run."""
        counts = range(len(SPEED_UPS) + 1 if self.target == "vulkan" else 1)
        return [
            replace(self, variants=",".join([kind, *(f"no_{name}" for name in SPEED_UPS[:count])]))
            for kind in ("software", "sound")
            for count in counts
        ] + [replace(self, variants="no_images")]

    def run(self, program, *arguments, env=None):
        """Gives the exit status and all output."""
        own = self.environment | {"TIC_VARIANTS": self.variants} | (env or {})
        environment = os.environ | {key: str(value) for key, value in own.items()}
        try:
            result = subprocess.run(
                [BIN / program, *arguments],
                env=environment,
                stdout=subprocess.PIPE,
                stderr=subprocess.STDOUT,
                timeout=TIMEOUT,
            )
        except subprocess.TimeoutExpired as hang:
            return 1, f"{(hang.stdout or b'').decode(errors='replace')}no end in {TIMEOUT} s\n"
        return result.returncode, result.stdout.decode(errors="replace")

    def identify(self):
        """Gives the only device's description. Raises LookupError unless it is the intended one."""
        _, output = self.run("tic-run", "doctor", "--json", "--target", self.target)
        (target,) = json.loads(output[output.index("{") :])["targets"]
        found = [f"{device.get('name')}; {device.get('driver')}" for device in target["devices"]]
        if len(found) != 1 or not re.search(self.identity, found[0]):
            raise LookupError(f"{self.label} is not the driver in use; the doctor says\n{output}")
        self.has_wide_types = {"float64", "int64"} <= set(target["devices"][0]["capabilities"])
        return found[0]


def fetch(name, downloads):
    """Gives one Driver for each of its targets."""
    if name == SYSTEM:
        return [Driver(name, target, "llvmpipe", {}) for target in ("vulkan", "opengl")]
    if name in ("swiftshader", "angle"):
        chromium, libraries = packages.chromium(downloads)
        if name == "swiftshader":
            environment = {"VK_DRIVER_FILES": chromium / "vk_swiftshader_icd.json"}
            return [Driver(name, "vulkan", "^SwiftShader", environment)]
        environment = {"LD_LIBRARY_PATH": f"{chromium}:{libraries}", "ANGLE_DEFAULT_PLATFORM": "swiftshader"}
        return [Driver(name, "gles", "^ANGLE", environment)]

    libraries, share = packages.mesa(downloads)
    environment = {
        "LD_LIBRARY_PATH": libraries,
        "MESA_SHADER_CACHE_DIR": downloads / "cache",
        "VK_DRIVER_FILES": share / "vulkan/icd.d/lvp_icd.json",
        "__EGL_VENDOR_LIBRARY_FILENAMES": share / "glvnd/egl_vendor.d/50_mesa.json",
    }
    if name == "mesa":
        return [Driver(name, target, CURRENT_MESA, environment) for target in ("vulkan", "opengl")]
    environment |= {
        "VK_DRIVER_FILES": share / "vulkan/icd.d/radeon_icd.json",
        "LD_PRELOAD": libraries / "libamdgpu_noop_drm_shim.so",
        "AMDGPU_GPU_ID": "navi21",
    }
    return [Driver(name, "vulkan", r"RADV NAVI21.*Mesa", environment, runs_nothing=True)]
