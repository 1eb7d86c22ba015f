"""Builds a .tk file in native mode, with a `main` that calls the kernels named on its command line."""

import re
import subprocess
from pathlib import Path

from harness import ROOT

# Those of tic::native.
FLAGS = ["-std=c++23", "-DTIC_NATIVE", "-fwrapv", "-ffp-contract=off", "-ftrivial-auto-var-init=zero"]
CLANG_FLAGS = ["-fno-strict-float-cast-overflow", "-fexcess-precision=16"]
CLANG, GCC = "clang++-22", "g++"


def compiler_command(compiler):
    own_flags = CLANG_FLAGS if compiler == CLANG else []
    return [compiler, *FLAGS, *own_flags, "-Wno-attributes", "-I", ROOT / "compiler/include"]


def parameterless_kernels(source):
    return re.findall(r"^\[\[tic::kernel\]\] void (\w+)\(\)", Path(source).read_text(), re.MULTILINE)


def build_natively(source, program, compiler, *flags, settings=()):
    """Each kernel runs on a fresh instance, with the macro SEED as its seed. Settings are NAME=VALUE."""
    given = [f"TIC_SETTING({pair.replace('=', ', ', 1)});" for pair in settings]
    calls = [f'if (__builtin_strcmp(*name, "{k}") == 0) {k}(); else' for k in parameterless_kernels(source)]
    main = f"""#include "{Path(source).resolve()}"
        {" ".join(given)}
        #ifndef SEED
        #define SEED 0
        #endif
        int main(int, char** name) {{
          while (*++name != nullptr) {{
            tic::native::reset(SEED);
            {" ".join(calls)} return 2;
          }}
        }}"""
    command = [*compiler_command(compiler), *flags, "-x", "c++", "-", "-o", program]
    subprocess.run(command, input=main, text=True, check=True)
