"""What code at some point may read and write without a race."""

from dataclasses import dataclass, field, replace
from enum import Enum, auto
from itertools import count
from random import Random


class Role(Enum):
    """What one parallel loop does with a store. Serial code does anything."""

    ANYTHING = auto()
    READ = auto()
    OWN = auto()  # each iteration reads and writes its own row or cell
    CHECKERED = auto()  # the same for every other row, and all may read the rows between
    SUM = auto()
    MAXIMUM = auto()
    MINIMUM = auto()
    PRODUCT = auto()


READABLE = (Role.ANYTHING, Role.READ, Role.OWN, Role.CHECKERED)
WRITABLE = (Role.ANYTHING, Role.OWN, Role.CHECKERED)


@dataclass
class Scope:
    chance: Random
    roles: dict  # by store
    names: count = field(default_factory=count)
    own_row: str = ""
    own_column: str = ""  # if the iterations are cells
    is_parallel: bool = False
    may_deactivate: bool = True
    constants: tuple = ()  # reals that can only be read here
    reals: tuple = ()
    totals: tuple = ()  # outer locals that the iterations add to
    integers: tuple = ()  # never negative
    counters: tuple = ()  # those of them that may change
    arrays: tuple = ()  # local ones, each a name and a size
    exits: tuple = ()  # the statements that leave from here
    depth: int = 0
    loops: int = 0

    def inner(self, **changes):
        return replace(self, depth=self.depth + 1, **changes)

    def fresh(self, stem):
        return f"{stem}{next(self.names)}"

    def stores(self, *roles, integer=False):
        return [each for each, role in self.roles.items() if role in roles and each.is_integer == integer]

    def pick(self, *weighted):
        """Calls one of the makers, or another if that gives None."""
        while True:
            (maker,) = self.chance.choices(weighted[1::2], weighted[::2])
            if (made := maker(self)) is not None:
                return made
