"""What generated code may use at one point of a program, and the random choices that all of it shares."""

import random
from dataclasses import dataclass, field, replace

from .kinds import I32, SCALARS, U32, FixedArray, Matrix, Vector
from .settings import Settings

# How code may use a place. Any other role names the one commutative update that it allows.
READ, PRIVATE = "read", "private"


class Unfit(Exception):
    """The scope has nothing that this kind of code needs, so another kind is drawn."""


@dataclass(frozen=True)
class Place:
    text: str
    kind: object
    role: str = PRIVATE
    roots: frozenset = frozenset()  # the variables and fields that it may be part of
    in_memory: bool = False  # may be in a field or an array, where a compound assignment is atomic
    activation: str = ""  # native mode runs this before a write


@dataclass(frozen=True)
class Index:
    """An int that lies from `low` to `high`, both included."""

    text: str
    low: int
    high: int


@dataclass(frozen=True)
class Function:
    name: str  # a method's starts with a dot, and its first parameter is the object
    result: object
    parameters: tuple  # of (type, is a reference); a family of fields stands for a type too
    cost: int
    is_pure: bool = True  # may be called within an expression
    is_global: bool = True  # captures nothing and uses no field, so a parallel loop may call it

    def invocation(self, arguments):
        if self.name.startswith("."):
            return f"{arguments[0]}{self.name}({', '.join(arguments[1:])})"
        return f"{self.name}({', '.join(arguments)})"

    def taking(self, struct):
        return replace(self, parameters=((struct, True), *self.parameters))

    def instance(self, kind, number):
        """Of a template over a type, which is that of the parameters and the result, and a number."""
        parameters = ((kind, False),) * len(self.parameters)
        return replace(self, name=f"{self.name}<{kind.name}, {number}>", result=kind, parameters=parameters)


@dataclass
class Scope:
    hash: str
    variables: list = field(default_factory=list)
    indices: list = field(default_factory=list)
    views: list = field(default_factory=list)  # of fields and arrays
    lists: list = field(default_factory=list)  # views too
    functions: list = field(default_factory=list)
    loop: object = None  # the parallel loop around
    group: object = None  # if that is a loop of groups
    writers: dict = field(default_factory=dict)  # weights of statements, added to the usual or in their place
    trips: int = 1  # how often one iteration, or the serial code, may get here
    depth: int = 0
    depth_in_loops: int = 0  # serial loops and functions around, within the parallel loop
    jumps: tuple = ()  # of statements
    result: object = None  # of the function, where it may return
    may_go_parallel: bool = True
    may_print: bool = False

    def constant(self):
        """A scope whose expressions are the same in all iterations."""
        return Scope("1u")

    def inner(self, **changes):
        copies = {name: list(getattr(self, name)) for name in ("variables", "indices", "views", "functions")}
        return replace(self, **(copies | {"depth": self.depth + 1} | changes))


class Choices(random.Random):
    """Each program favours some types and constructs and lacks others, so that rare mixtures come up."""

    def __init__(self, seed, is_finite=False):
        super().__init__(seed)
        self.is_finite = is_finite  # as --fast-math assumes every float to be
        self.scalars = [I32, U32, *self.sample(SCALARS, self.randint(2, 7))]
        self.has_wide_atomics = self.chance(0.1)  # Mesa's OpenGL has none
        self.settings = Settings(seed)
        self.structs = []
        self.statements_left = 0
        self.cost = 0  # of the function being written, in trips
        self.tastes = {}
        self.names = 0

    def chance(self, probability):
        return self.random() < probability

    def name(self, prefix):
        self.names += 1
        return f"{prefix}_{self.names}"

    def pick(self, options):
        options = list(options)
        if not options:
            raise Unfit
        return self.choice(options)

    def write(self, weights, *arguments):
        """Calls one of the weighted writers that fits."""
        left = {
            writer: weight * self.tastes.setdefault(writer, self.choice((0.05, 0.5, 1, 1, 2, 4)))
            for writer, weight in weights.items()
        }
        while left:
            writer = self.choices(list(left), list(left.values()))[0]
            try:
                return writer(self, *arguments)
            except Unfit:
                del left[writer]
        raise Unfit

    def inlining(self):
        """The attributes take a short function down the paths of a long one."""
        return self.choices(("", "[[gnu::noinline]] ", "[[gnu::cold]] "), (6, 3, 1))[0]

    def scalar(self):
        return self.choice(self.scalars)

    def integer(self):
        return self.choice([kind for kind in self.scalars if kind.is_integer])

    def floating(self):
        return self.pick(kind for kind in self.scalars if kind.is_float)

    def value_kind(self):
        if self.structs and self.chance(0.15):
            return self.choice(self.structs)
        item = self.scalar()
        if item.bits > 1 and self.chance(0.04):
            return Matrix(Vector(item, self.randint(2, 3)), self.randint(2, 3))
        return Vector(item, self.randint(2, 4)) if item.bits > 1 and self.chance(0.15) else item

    def variable_kind(self):
        if self.chance(0.8):
            return self.value_kind()
        # Past 16 items a run-time index needs memory.
        return (
            FixedArray(self.scalar(), self.choice((2, 3, 5, 17)))
            if self.chance(0.8)
            else FixedArray(self.value_kind(), 2)
        )
