"""Compiles or runs a page's blocks, by the rules of this folder's README."""

import ast
import itertools
import json
import re
import shutil
from pathlib import Path

import shell
from harness import BIN, ROOT
from machine import attempt, call
from pages import Fault

HERE = Path(__file__).parent
LANGUAGE_HEADER = "#include <tic/lang.h>"
FILE_HEADING = re.compile(r"(?://|#) ([\w-]+\.(?:tk|cpp)|CMakeLists\.txt)(, continued)?\n")
INCLUDE = re.compile(r"^#include .*", re.MULTILINE)
LOOKS_LIKE_IR = re.compile(r'^(field|kernel) \d+ "', re.MULTILINE)
LOOKS_LIKE_CODE = re.compile(r"[;{}] *(//.*)?$|^#include|^\w+\(.*\)$|^(tic\S*|scripts/\S+) \w", re.MULTILINE)
GAME_PROJECT = "cmake_minimum_required(VERSION 3.25)\nproject(game CXX)\nadd_executable(game main.cpp)\n"
# A fragment declares things for the reader's sake.
HOST_WARNINGS = ("-Wall", "-Wno-unused", "-Wno-attributes", "-Werror")


def first_success(readings):
    """Tries each function until one passes. If none does, tells what was wrong with each."""
    faults = []
    for name, reading in readings:
        try:
            return reading()
        except Fault as fault:
            faults.append(f"--- as {name}, {fault}"[:800])
    raise Fault("\n" + "\n".join(faults))


class Checker:
    def __init__(self, page, machine):
        self.page, self.machine = page, machine
        self.folder, self.scratch = machine.new_folder(), machine.new_folder()
        shutil.copytree(HERE / "files", self.folder, dirs_exist_ok=True)
        self.files = set()

    def faults(self):
        for block in self.page.blocks:
            try:
                self.check(block)
            except Fault as fault:
                yield f"{self.page.path.name}:{block.line}: {fault}"
        for span in self.page.code_spans():
            if span.split(" ")[0] in shell.PROGRAMS:
                try:
                    shell.check_command(span.partition(" | ")[0].split())
                except Fault as fault:
                    yield f"{self.page.path.name}: `{span}`: {fault}"

    def check(self, block):
        if block.tag in ("cpp", "cmake") and (heading := FILE_HEADING.match(block.text)):
            name, is_continued = heading.groups()
            earlier = self.read(name) + "\n" if is_continued else ""
            return self.save(name, earlier + block.text)
        check = getattr(self, f"check_{block.tag or 'untagged'}", None)
        if check is None:
            raise Fault(f"nothing checks a block tagged '{block.tag}'; see tests/docs/README.md")
        check(block)

    def context(self, suffix):
        path = HERE / "context" / (self.page.path.stem + suffix)
        return f'#line 1 "{path}"\n{path.read_text()}' if path.exists() else ""

    def located(self, text, line):
        """Makes a compiler's messages show the page's line numbers."""
        return f'#line {line} "{self.page.path.name}"\n{text}'

    # Whole files

    def read(self, name):
        if name not in self.files:
            raise Fault(f"no earlier block is the file {name}")
        return (self.folder / name).read_text()

    def save(self, name, text):
        self.files.add(name)
        (self.folder / name).write_text(text)
        compilers = {".tk": self.compile_kernels, ".cpp": self.compile_cpp, ".txt": self.configure}
        compilers[Path(name).suffix](text)

    def check_diff(self, block):
        lines = block.text.splitlines(keepends=True)
        old, new = ("".join(line[1:] or "\n" for line in lines if line[0] != other) for other in "+-")
        names = [name for name in self.files for _ in range(self.read(name).count(old))]
        if len(names) != 1:
            raise Fault(f"the old lines are in the page's files {len(names)} times, not once")
        text = self.read(names[0]).replace(old, new)
        following = self.page.blocks[self.page.blocks.index(block) + 1 :][:1]
        if any(each.tag == "console" and "error: " in each.text for each in following):
            (self.folder / names[0]).write_text(text)
        else:
            self.save(names[0], text)

    # C++ and C

    def compile_kernels(self, text):
        (self.folder / "block.tk").write_text(text)
        call(BIN / "tic", "check", "block.tk", cwd=self.folder)

    def find_kernels(self, name):
        return next(itertools.chain(self.folder.glob(name), ROOT.glob(f"examples/*/{name}")), None)

    def compile_host(self, text, compiler, language, standard):
        flags = [f"-std={standard}", f"-I{ROOT}/runtime_lib/include", "-isystem", ROOT / "compiler/include"]
        for name, suffix in re.findall(r'^#include [<"]([\w-]+)\.(h|tk)[>"]', text, re.MULTILINE):
            source = self.find_kernels(f"{name}.tk")
            if source and suffix == "tk":
                flags += ["-std=c++23", "-DTIC_NATIVE", f"-I{source.parent}"]
            elif source:
                bundle = self.scratch / f"{name}.tic"
                call(BIN / "tic", "build", source, "--target", "vulkan", "--embed", "-o", bundle)
                flags.append(f"-I{bundle}")
        call(compiler, "-x", language, "-fsyntax-only", *HOST_WARNINGS, *flags, "-", input=text)

    def compile_cpp(self, text):
        self.compile_host(text, "c++", "c++", "c++17")

    def compile_c(self, text):
        self.compile_host(text, "cc", "c", "c99")

    def readings(self, block, kind, compile, before, function, after=""):
        """The ways to read a fragment: its first lines at file level, and the others as a function's body."""
        includes = "".join(line + "\n" for line in INCLUDE.findall(block.text))
        lines = INCLUDE.sub("", block.text).splitlines(keepends=True)
        blanks = [k for k, line in enumerate(lines) if line == "\n" and "".join(lines[:k]).strip()]
        for cut in (len(lines), 0, *blanks):
            outer = self.located("".join(lines[:cut]), block.line + 1)
            body = self.located("".join(lines[cut:]), block.line + 1 + cut)
            text = f"{includes}{before}{outer}{function} {{\n{body}}}\n{after}"
            where = "at file level" if cut == len(lines) else f"with a body from line {block.line + 1 + cut}"
            yield f"{kind} {where}", lambda text=text: compile(text)

    def check_cpp(self, block):
        if LANGUAGE_HEADER in block.text:
            return self.compile_kernels(self.located(block.text, block.line + 1))
        first = next((b for b in self.page.blocks if b.tag == "cpp" and LANGUAGE_HEADER in b.text), None)
        before = self.located(first.text, first.line + 1) if first else LANGUAGE_HEADER + "\n"
        # In a namespace, the fragment may declare a name again.
        before += f"using namespace tic;\n{self.context('.tk')}namespace fragment {{\n"
        readings = [
            *self.readings(
                block, "kernel code", self.compile_kernels, before, "[[tic::kernel]] auto body()", "}"
            )
        ]
        if self.context(".cpp") or INCLUDE.search(block.text):
            readings += self.readings(
                block, "host code", self.compile_cpp, self.context(".cpp"), "auto body()"
            )
        first_success(readings)

    def check_c(self, block):
        first_success(self.readings(block, "C", self.compile_c, self.context(".c"), "void body(void)"))

    # CMake

    def configure(self, text):
        source = self.scratch / "project"
        shutil.copytree(self.folder, source, dirs_exist_ok=True)
        (source / "CMakeLists.txt").write_text(text)
        settings = {
            "CMAKE_PREFIX_PATH": self.machine.prefix,
            # A block that fetches tic gets this checkout, and configures only its runtime.
            "FETCHCONTENT_FULLY_DISCONNECTED": "ON",
            "FETCHCONTENT_SOURCE_DIR_TIC": ROOT,
            "TIC_BUILD_COMPILER": "OFF",
        }
        flags = [f"-D{name}={value}" for name, value in settings.items()]
        quiet = ("--no-warn-unused-cli", "--log-level=WARNING")
        call("cmake", "-S", source, "-B", self.scratch / "build", "-G", "Ninja", *quiet, *flags)

    def check_cmake(self, block):
        first = next(b for b in self.page.blocks if b.tag == "cmake")
        before = GAME_PROJECT + self.context(".cmake")
        readings = [("a project's only block", lambda: self.configure(before + block.text))]
        if first != block:
            readings.append(("a sequel", lambda: self.configure(before + first.text + block.text)))
        first_success(readings)

    # Commands

    def check_sh(self, block):
        shell.check_script(block.text)

    def check_console(self, block):
        for command, shown in shell.exchanges(block.text):
            for word in filter(shell.PROJECT_FILE.fullmatch, command.split()):
                shell.check_command([word])
                (self.folder / word).parent.mkdir(parents=True, exist_ok=True)
                shutil.copy(ROOT / word, self.folder / word)
            environment = self.machine.environment()
            if " --show " in command:
                command = command.replace(" --show ", " --frames 3 --show ")
                environment["DISPLAY"] = self.machine.display
            result = attempt("bash", "-c", command, cwd=self.folder, env=environment)
            pattern = ".*".join(map(re.escape, shown.strip().split("...")))
            should_fail = re.search(r"\b(error|FAIL)\b", shown) is not None
            if (result.returncode != 0) != should_fail or not re.fullmatch(
                pattern, result.stdout.strip(), re.DOTALL
            ):
                raise Fault(f"'{command}' ended with {result.returncode}, and printed:\n{result.stdout}")

    # The others

    def check_ir(self, block):
        (self.scratch / "block.ir").write_text(block.text)
        call(BIN / "tic-opt", self.scratch / "block.ir")

    def parse(self, parser, block):
        try:
            parser(block.text)
        except (ValueError, SyntaxError) as error:
            raise Fault(error) from error

    def check_json(self, block):
        self.parse(json.loads, block)

    def check_yaml(self, block):
        # Debian's Python, for which scripts/build installs the module.
        call("/usr/bin/python3", "-c", "import sys, yaml; yaml.safe_load(sys.stdin)", input=block.text)

    def check_python(self, block):
        self.parse(ast.parse, block)

    def check_text(self, block):
        pass

    def check_untagged(self, block):
        if LOOKS_LIKE_IR.search(block.text):
            self.check_ir(block)
        elif block.text.startswith("$ "):
            shell.check_script("\n".join(command for command, _ in shell.exchanges(block.text)))
        elif LOOKS_LIKE_CODE.search(block.text):
            raise Fault("this looks like code; tag it with its language, or with 'text' if it is not")
