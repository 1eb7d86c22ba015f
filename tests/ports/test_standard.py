"""The public headers and the runtime, as a compiler sees them that has no GNU extension."""

import re
import subprocess
import tempfile
import unittest
from pathlib import Path

from harness import ROOT

INCLUDES = [f"-I{ROOT / folder / 'include'}" for folder in ("runtime_lib", "compiler")]
STRICT = ["-pedantic-errors", "-Wall", "-Wextra", "-Werror"]
# Microsoft's compiler has the two that are left out.
EXTENSION = re.compile(
    r"\b(__builtin_(?!bit_cast|is_constant_evaluated)\w+|__attribute__|__extension__|(__)?(asm|typeof)(__)?"
    r"|__u?int128\w*|_Float16|__restrict__|__thread|__(sync|atomic)_\w+|__PRETTY_FUNCTION__)\b|\?:"
)
TEXT = re.compile(r'//.*|"(\\.|[^"\\\n])*"')
HOST_HEADERS = ["runtime.hpp", "typed.hpp", "math.h", "graphics.h", "direct3d.h", "opengl.h", "cuda.h"]


def output_of(*command, text=None):
    result = subprocess.run(command, input=text, capture_output=True, text=True)
    if result.returncode != 0:
        raise AssertionError(f"{command}\n{result.stdout}{result.stderr[:4000]}")
    return result.stdout


def extensions_in(source):
    """Those that are left under the macros of Microsoft's compiler."""
    alone = re.sub(r"^#\s*(include|pragma once).*", "", source, flags=re.MULTILINE)
    macros = ["-undef", "-D_WIN32", "-D_M_X64", "-D_MSC_VER=1940", "-nostdinc"]
    kept = output_of("g++", "-E", "-P", "-fdirectives-only", *macros, "-xc++", "-", text=alone)
    own = re.sub(r"^#define __.*", "", kept, flags=re.MULTILINE)
    return [found[0] for found in EXTENSION.finditer(TEXT.sub("", own))]


def host_headers():
    """Those that a generated header and an engine include, and all that these do."""
    source = "".join(f"#include <tic/{name}>\n" for name in HOST_HEADERS)
    rule = output_of("g++", "-MM", "-std=c++17", *INCLUDES, "-xc++", "-", text=source)
    return [Path(word.replace("\\ ", " ")) for word in re.findall(r"/(?:\\ |\S)+", rule)]


class Standard(unittest.TestCase):
    def test_the_scan_finds_only_what_has_no_guard(self):
        self.assertEqual(extensions_in("int n = __builtin_clz(1);"), ["__builtin_clz"])
        self.assertEqual(extensions_in("#ifdef __GNUC__\nint n = __builtin_clz(1);\n#endif\n"), [])

    def test_each_extension_has_an_alternative(self):
        runtime = [
            path for path in (ROOT / "runtime_lib").rglob("*") if path.suffix in (".h", ".hpp", ".cpp")
        ]
        files = {*host_headers(), *(path for path in runtime if not path.name.startswith("posix"))}
        found = {path.name: extensions_in(path.read_text()) for path in files}
        self.assertEqual({name: words for name, words in found.items() if words}, {})

    def test_the_alternatives_compile_strictly_and_agree(self):
        source = Path(__file__).with_name("alternatives.cpp")
        with tempfile.TemporaryDirectory() as folder:
            outputs = []
            for compiler, flags in (("g++", []), ("clang++-22", ["-DWITHOUT_EXTENSIONS"])):
                output_of(
                    compiler, "-std=c++17", *STRICT, *INCLUDES, *flags, source, "-o", f"{folder}/program"
                )
                outputs.append(output_of(f"{folder}/program"))
        self.assertEqual(*outputs)

    def test_the_c_headers_are_c99(self):
        source = "".join(
            f"#include <tic/{name}.h>\n"
            for name in ("runtime", "graphics", "direct3d", "vulkan", "opengl", "cuda")
        )
        output_of("gcc", "-std=c99", *STRICT, *INCLUDES, "-fsyntax-only", "-xc", "-", text=source)

    def test_the_stack_switch_assembles_as_masm(self):
        with tempfile.TemporaryDirectory() as folder:
            output_of(
                "llvm-ml-22",
                "-m64",
                "/c",
                "/Fo",
                f"{folder}/switch.obj",
                "--",
                ROOT / "runtime_lib/system/windows_switch.asm",
            )
