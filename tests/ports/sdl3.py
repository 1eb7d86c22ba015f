"""The example's adapter for SDL3's GPU API, on Vulkan with validation.

It needs SDL 3.4, or micromamba to fetch that.
"""

import re
import subprocess
from contextlib import contextmanager
from functools import partial

from files import DOWNLOADS, WORK, call, make_project, outcome
from harness import BIN, QUICK_MESA, ROOT
from suite import BUILD, tests_of
from verdicts import expect, judge

FOLDER = WORK / "sdl3"
ENVIRONMENT = QUICK_MESA | {
    "SDL_VIDEO_DRIVER": "offscreen",
    "VK_INSTANCE_LAYERS": "VK_LAYER_KHRONOS_validation",
    "VK_LAYER_SETTINGS_PATH": ROOT / "tests/compiler/vk_layer_settings.txt",
    # The system's, which finds the layer.
    "SDL_VULKAN_LIBRARY": "/usr/lib/x86_64-linux-gnu/libvulkan.so.1",
}
COMPLAINT = re.compile("Validation (Error|Warning)|VUID-|SYNC-HAZARD")


def validated(*command):
    status, output = outcome(command, ENVIRONMENT)
    is_silent = re.search("Current Enables:.*SYNCHRONIZATION", output) and not COMPLAINT.search(output)
    return (status if is_silent else "that of a run whose validation was not silent"), output


def check(file, *flags):
    bundle = file.build("-".join(["sdl3", *flags]), "vulkan", "--bindings", "sdl3", *flags)
    yield "sdl3", judge(tests_of(bundle), *validated(FOLDER / "run_suite", bundle))


def check_game():
    status, output = validated(FOLDER / "game/game", FOLDER / "rain.png")
    yield "sdl3", expect(status == 0 and re.search(r"^[1-9]\d{3,} caught$", output, re.MULTILINE), output)


def check_other_sets(file):
    _, output = validated(FOLDER / "run_suite", file.whole_bundle())
    yield "sdl3", expect("build the bundle with --bindings sdl3" in output, output)


@contextmanager
def jobs(files):
    prefix = DOWNLOADS / "sdl3"
    if not prefix.exists() and subprocess.call(["pkg-config", "--atleast-version=3.4", "sdl3"]) != 0:
        call(
            "micromamba", "create", "--yes", "--quiet", "--prefix", prefix, "--channel", "conda-forge", "sdl3"
        )
    subprocess.run(
        ["cmake", "--install", BUILD, "--prefix", FOLDER / "tic"], check=True, stdout=subprocess.DEVNULL
    )
    options = (f"-DCMAKE_PREFIX_PATH={FOLDER / 'tic'};{prefix}", f"-DTIC_HOST_COMPILER={BIN / 'tic'}")
    make_project(ROOT / "tests/ports/sdl3", FOLDER, *options)
    sparse = next(file for file in files if file.name == "language/sparse_layouts")
    yield [
        ("game", check_game),
        ("other_sets", partial(check_other_sets, sparse)),
        ("no_indirect", partial(check, sparse, "--no-indirect")),
        *((file.name, partial(check, file)) for file in files),
    ]
