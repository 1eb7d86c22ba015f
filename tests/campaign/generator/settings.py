"""Settings, as values and in extents.

The rest of the generator knows only the values that a program is run with. The defaults differ from them, so
whatever takes a default for the value gives a wrong result.
"""

import random
import re

from .kinds import BOOL, F32, I32, I64, U16, U32
from .marks import removable

GIVEN = re.compile(r"^Setting<\w+> (\w+)\{.*\};  // given (\S+)$", re.MULTILINE)


def given_settings(text):
    """The names and values to run a program with. They are in its text, which may have been shrunk."""
    return GIVEN.findall(text)


def spelling(number):
    return str(number).lower()


class Settings:
    def __init__(self, seed):
        self.choose = random.Random(f"settings {seed}")
        self.share = self.choose.choice((0, 0, 0.3, 0.7, 1))  # of the sizes that follow settings
        self.declarations = []
        self.sizes = {}

    def declare(self, kind, given, default):
        name = f"s_{len(self.declarations)}"
        initial = f"{kind.name}({spelling(default)}{'ull' * kind.is_integer * (kind.bits == 64)})"
        self.declarations.append(f"Setting<{kind.name}> {name}{{{initial}}};  // given {spelling(given)}")
        return name

    def count(self, given, kind=I32):
        """A setting whose default is another positive number."""
        others = {1, 2, 8, 64, given + 1, 2 * given + 1} - {given}
        return self.declare(kind, given, self.choose.choice(sorted(others)))

    def size(self, count):
        """An int expression that is `count`. Equal sizes often share one, as they do in real programs."""
        # Iterations are often apart only because an axis has one index, and a larger default would be a race.
        if self.choose.random() >= self.share or count == 1:
            return str(count)
        if count not in self.sizes or self.choose.random() < 0.3:
            self.sizes[count] = self.formula(count)
        return self.sizes[count]

    def listed(self, counts):
        return ", ".join(map(self.size, counts))

    def formula(self, count):
        choose, by = self.choose, self.choose.choice((2, 3, 8))
        match choose.randrange(11):
            case 0:
                return f"(({self.count(count * by - choose.randrange(by))} + {by - 1}) / {by})"
            case 1:
                return f"({self.count(count // by)} * {by} + {count % by})"
            case 2:
                return f"max({self.count(count)}, {self.count(choose.randint(-3, count))})"
            case 3:
                holds = choose.random() < 0.5
                arms = (count, count + by) if holds else (count + by, count)
                return f"({self.declare(BOOL, holds, not holds)} ? {arms[0]} : {arms[1]})"
            case 4:
                return f"int({self.count(count, choose.choice((U16, U32, I64)))})"
            case 5:
                return f"int({self.count(count / 4, F32)} * 4)"
            case 6:
                value = self.formula(count)
                name = f"derived_{len(self.declarations)}"
                self.declarations.append(f"const int {name} = pass_on([](int x) {{ return x; }}, {value});")
                return name
            case _:
                return self.count(count)

    def text(self):
        return "".join(map(removable, self.declarations))
