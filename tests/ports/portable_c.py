"""The target `c`, with GCC and Clang at their strictest, and Clang's undefined-behaviour sanitizer."""

from contextlib import contextmanager
from functools import partial

from files import outcome
from harness import BIN
from suite import tests_of
from verdicts import judge

STRICT = "-std=c99 -pedantic-errors -Wall -Wextra -Werror -march=native"
COMPILERS = {"gcc": STRICT, "clang-22": f"{STRICT} -O1 -fsanitize=undefined -fsanitize-trap=undefined"}


def check(file):
    bundle = file.build("c", "c")
    for compiler, flags in COMPILERS.items():
        command = [BIN / "tic-run", "test", bundle, "--target", "c", "--threads", "3"]
        yield (
            compiler.split("-")[0],
            judge(tests_of(bundle), *outcome(command, {"CC": compiler, "CFLAGS": flags})),
        )


@contextmanager
def jobs(files):
    yield [(file.name, partial(check, file)) for file in files]
