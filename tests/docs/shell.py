"""Checks shell commands without running them, and splits transcripts."""

import functools
import re
import shlex

from harness import BIN, ROOT
from machine import attempt, call
from pages import Fault

PROGRAMS = ("tic", "tic-aot", "tic-run", "tic-opt", "tic-interpret")
# What a command reads from these is in the repository. What it writes there is named otherwise.
PROJECT_FILE = re.compile(
    r"(scripts|bench|\.ci)/[\w-]+|(bench|examples|testdata|tests)/[\w/-]+\.(tk|ir|py|cpp)"
)


@functools.cache
def usage(program, *subcommand):
    return call(BIN / program, *subcommand, "--help")


@functools.cache
def cmake_code():
    files = [file for folder in ("bench", "cli", "tests") for file in (ROOT / folder).rglob("CMakeLists.txt")]
    return "".join(file.read_text() for file in files)


def simple_commands(script):
    """Gives each command's words, less the variables set before it."""
    for line in script.replace("\\\n", " ").splitlines():
        lexer = shlex.shlex(line, posix=True, punctuation_chars=True)
        lexer.whitespace_split = True
        words = []
        for word in (*lexer, ";"):
            if word and not word.strip("();|&"):
                if words:
                    yield words
                words = []
            elif words or not re.match(r"\w+=", word):
                words.append(word)


def check_flags(program, arguments):
    subcommands = re.findall(r"^  ([a-z]+)  ", usage(program).partition("Subcommands:")[2], re.MULTILINE)
    subcommand = [word for word in arguments[:1] if word in subcommands]
    if subcommands and not subcommand and arguments and not arguments[0].startswith("-"):
        if program != "tic-run":
            raise Fault(f"{program} has no subcommand '{arguments[0]}'")
        subcommand = ["run"]
    listed = re.findall(r"^  (-\S+)", usage(program, *subcommand), re.MULTILINE)
    known = ",".join(listed).split(",")
    for word in arguments:
        if (flag := re.match(r"--[\w-]+|-[a-zA-Z]", word)) and flag[0] not in known:
            raise Fault(f"'{' '.join([program, *subcommand])}' has no option {flag[0]}")


def check_command(words):
    for word in words:
        if PROJECT_FILE.fullmatch(word) and not (ROOT / word).exists():
            raise Fault(f"there is no {word}")
        # Some programs are not in the default build.
        name = word.removeprefix("build/bin/")
        if name != word and not (BIN / name).exists() and f"add_executable({name} " not in cmake_code():
            raise Fault(f"the build makes no {word}")
    for index, word in enumerate(words):
        if (program := word.removeprefix("build/bin/")) in PROGRAMS and (index == 0 or program != word):
            check_flags(program, words[index + 1 :])


def check_script(script):
    if (result := attempt("bash", "-n", input=script)).returncode != 0:
        raise Fault(result.stdout)
    for words in simple_commands(script):
        check_command(words)


def exchanges(transcript):
    """Gives each command of a transcript with the output shown for it."""
    before, *parts = re.split(r"^\$ ", transcript, flags=re.MULTILINE)
    if before:
        raise Fault("a transcript starts with '$ '")
    return [re.fullmatch(r"(.*?[^\\])\n(.*)", part, re.DOTALL).groups() for part in parts]
