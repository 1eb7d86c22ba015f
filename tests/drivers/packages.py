"""Unpacks Debian's packages of other drivers into a folder, and leaves the system's own as they are."""

import subprocess
import sys
import tempfile
from contextlib import contextmanager
from functools import partial
from pathlib import Path

from harness import ROOT

CHROMIUM = ("chromium-common", "libxnvctrl0")
MESA = (
    *("mesa-vulkan-drivers", "mesa-libgallium", "libegl-mesa0", "libgbm1", "mesa-drm-shim"),
    *("libdrm2", "libdrm-amdgpu1"),
)
# What those need of the system, beyond what the build does.
SYSTEM = ("libx11-6", "libxext6", "libxcb1", "libsensors5", "libdrm-intel1")
RELEASE = "bookworm"


def apt(*arguments, cwd=None):
    command = ["apt-get", "-q", "-oAPT::Sandbox::User=root", *arguments]
    return subprocess.run(command, cwd=cwd, check=True, stdout=subprocess.PIPE, text=True).stdout


def debian_archive():
    """The address that apt's own configuration has for the release."""
    addresses = apt("indextargets", "--no-release-info", "--format", "$(REPO_URI)", f"Release: {RELEASE}")
    if not addresses:
        sys.exit(f"error: apt's sources do not list Debian's suite {RELEASE}")
    return addresses.split()[0]


@contextmanager
def apt_for(kind, suite, beside):
    """Gives a scratch folder, and an apt that works in it, with package lists of that one suite."""
    beside.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=beside.parent) as name:
        scratch = Path(name)
        (scratch / "lists/partial").mkdir(parents=True)
        (scratch / "sources.list").write_text(f"{kind} {debian_archive()} {suite} main\n")
        settings = {"Etc::SourceList": scratch / "sources.list", "Etc::SourceParts": "-"}
        settings |= {"State::Lists": scratch / "lists", "State::Status": "/dev/null", "Cache": scratch}
        own_apt = partial(apt, *(f"-oDir::{key}={value}" for key, value in settings.items()), cwd=scratch)
        own_apt("update")
        yield scratch, own_apt


def unpack(suite, packages, folder):
    if folder.exists():
        return
    print(f"Fetching {' '.join(packages)} from {suite}", flush=True)
    subprocess.run([ROOT / "scripts/install-packages", *SYSTEM], check=True)
    with apt_for("deb", suite, folder) as (scratch, own_apt):
        own_apt("download", *packages)
        for package in scratch.glob("*.deb"):
            subprocess.run(["dpkg-deb", "--extract", package, scratch / "files"], check=True)
        (scratch / "files").rename(folder)


def chromium(downloads):
    """Gives the folder of SwiftShader and ANGLE, and that of a library which ANGLE needs."""
    # The later Chromium of the security suite has only stubs of ANGLE's libraries.
    unpack(RELEASE, CHROMIUM, downloads / "chromium")
    folder = downloads / "chromium/usr/lib/chromium"
    if not (folder / "libEGL.so.1").exists():
        (folder / "libEGL.so.1").symlink_to("libEGL.so")
    return folder, downloads / "chromium/usr/lib/x86_64-linux-gnu"


def mesa(downloads):
    """Gives the folders of its libraries and of its drivers' descriptions."""
    unpack(f"{RELEASE}-backports", MESA, downloads / "mesa")
    return downloads / "mesa/usr/lib/x86_64-linux-gnu", downloads / "mesa/usr/share"
