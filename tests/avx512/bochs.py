"""Runs a shell script on Linux in the Bochs emulator, whose processor has AVX-512. qemu's has none."""

import os
import re
import shutil
import subprocess
from pathlib import Path

from harness import BIN, require
from packages import RELEASE, apt_for, unpack

DOWNLOADS = Path(os.environ.get("TIC_DRIVERS", BIN.parent / "drivers")).resolve()
EMULATOR, FIRMWARE, LINUX = DOWNLOADS / "bochs", DOWNLOADS / "bochs-firmware", DOWNLOADS / "linux"
SUITE = "trixie"
FEATURES = ("x86-64", "avx", "evex", "cpu-level=6", "all-optimizations", "pci", "cdrom")
# Where Bochs 3.0 departs from Intel's manual: a file, its text, and what that should be.
MENDS = (
    # It refuses a gather whose indices are in zmm16 or above: it takes their fifth bit for another operand's.
    ("cpu/decoder/fetchdecode32.cc", "| (vvv & 0x10));", "| (vvv & 0x10)); vvv &= 0xf;"),
    # A mask that is shifted by 15 keeps a bit.
    ("cpu/avx/avx512_mask16.cc", "count < 15", "count < 16"),
)
# Linux turns AVX off if it finds Bochs's sizes for the compact forms of `xsave`.
BOOT = "default /vmlinuz initrd=/initrd console=ttyS0,115200 loglevel=0 noxsaves clearcpuid=xsavec"
INIT = """#!/bin/busybox sh
/bin/busybox --install -s /bin
mount -t proc proc /proc
cd /files
{ sh -e /script; echo "status $?"; } 2>&1 | cat  # so that no program sees a terminal
sleep 1
poweroff -f
"""
MACHINE = f"""display_library: nogui
cpu: model=corei7_skylake_x, ips=200000000, reset_on_triple_fault=0
megs: 2048
romimage: file={FIRMWARE}/usr/share/bochs/BIOS-bochs-latest
vgaromimage: file={FIRMWARE}/usr/share/vgabios/vgabios.bin
ata0-master: type=cdrom, path=boot.iso, status=inserted
boot: cdrom
com1: enabled=1, mode=file, dev=serial.txt
panic: action=fatal
log: /dev/null
"""


def output_of(*command, **options):
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, **options).stdout


def build_emulator():
    print(f"Building Bochs from {SUITE}", flush=True)
    with apt_for("deb-src", SUITE, EMULATOR) as (scratch, apt):
        apt("source", "bochs")
        (source,) = scratch.glob("bochs-*/")
        for name, faulty, mended in MENDS:
            (source / name).write_text((source / name).read_text().replace(faulty, mended))
        output_of("./configure", "--with-nogui", *(f"--enable-{each}" for each in FEATURES), cwd=source)
        output_of("make", f"-j{os.cpu_count()}", "bochs", cwd=source)
        (source / "bochs").rename(EMULATOR)


def fetch():
    unpack(SUITE, ["bochsbios", "vgabios"], FIRMWARE)
    if not LINUX.exists():
        with apt_for("deb", RELEASE, LINUX) as (scratch, apt):
            apt("download", "linux-image-cloud-amd64")
            kernel = output_of("dpkg-deb", "--field", *scratch.glob("*.deb"), "Depends", text=True).split()[0]
        unpack(RELEASE, [kernel], LINUX)
    if not EMULATOR.exists():
        build_emulator()


def write_disc(folder, script):
    root, disc = folder / "root", folder / "disc"
    libraries = re.findall(r"/\S+", output_of("ldd", BIN / "tic-run", text=True))
    for each in (disc, root / "bin", root / "proc"):
        each.mkdir(parents=True)
    (folder / "files").rename(root / "files")
    output_of("cp", "--parents", "--dereference", *libraries, root)
    output_of("cp", "/bin/busybox", BIN / "tic-run", root / "bin")
    (root / "script").write_text(script)
    (root / "init").write_text(INIT)
    (root / "init").chmod(0o755)
    archive = output_of(
        "cpio", "--create", "--format=newc", "--quiet", cwd=root, input=output_of("find", cwd=root)
    )
    (disc / "initrd").write_bytes(archive)
    (disc / "isolinux.cfg").write_text(BOOT)
    shutil.copy(*LINUX.glob("boot/vmlinuz*"), disc / "vmlinuz")
    output_of("cp", "/usr/lib/ISOLINUX/isolinux.bin", "/usr/lib/syslinux/modules/bios/ldlinux.c32", disc)
    bootable = ("-b", "isolinux.bin", "-no-emul-boot", "-boot-load-size", "4", "-boot-info-table")
    output_of("xorrisofs", "-quiet", "-o", folder / "boot.iso", *bootable, disc, stderr=subprocess.DEVNULL)


def run_script(folder, script):
    """The script has `tic-run`, and starts in what was `folder`/files. Gives what it printed."""
    write_disc(folder, script)
    (folder / "machine").write_text(MACHINE)
    # Bochs reports even a power-off as a failure.
    subprocess.run(
        [EMULATOR, "-q", "-f", "machine"], cwd=folder, stdin=subprocess.DEVNULL, capture_output=True
    )
    output = (folder / "serial.txt").read_text(errors="replace")
    require("status 0" in output.splitlines(), f"the script failed under Bochs\n{output[-4000:]}")
    return output
