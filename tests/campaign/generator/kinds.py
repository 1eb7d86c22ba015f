"""The types of generated values."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Scalar:
    name: str
    bits: int
    is_signed: bool = False
    # Of a float: its significant bits, and the power of two that a tame one stays below.
    precision: int = 0
    tame_bits: int = 0

    @property
    def is_float(self):
        return self.precision != 0

    @property
    def is_integer(self):
        return self.bits > 1 and not self.is_float


@dataclass(frozen=True)
class Vector:
    item: Scalar
    count: int

    @property
    def name(self):
        return f"vec<{self.item.name}, {self.count}>"


@dataclass(frozen=True)
class Matrix:
    item: Vector  # a row
    count: int

    @property
    def name(self):
        return f"mat<{self.item.item.name}, {self.count}, {self.item.count}>"


@dataclass(frozen=True)
class FixedArray:
    item: object
    count: int


@dataclass(frozen=True)
class Struct:
    name: str
    members: tuple  # of (name, type)


BOOL = Scalar("bool", 1)
I8, I16, I32, I64 = (Scalar(f"i{bits}", bits, True) for bits in (8, 16, 32, 64))
U8, U16, U32, U64 = (Scalar(f"u{bits}", bits) for bits in (8, 16, 32, 64))
F16, F32, F64 = (
    Scalar("f16", 16, True, 11, 3),
    Scalar("float", 32, True, 24, 7),
    Scalar("double", 64, True, 53, 14),
)
SCALARS = (BOOL, I8, I16, I32, I64, U8, U16, U32, U64, F16, F32, F64)


def declare(kind, name):
    return (
        declare(kind.item, f"{name}[{kind.count}]") if isinstance(kind, FixedArray) else f"{kind.name} {name}"
    )


def parts_of(kind):
    """The type and all types inside it."""
    if isinstance(kind, Struct):
        return [kind] + [part for _, member in kind.members for part in parts_of(member)]
    return [kind] if isinstance(kind, Scalar) else [kind, *parts_of(kind.item)]


def scalars_of(kind):
    return [part for part in parts_of(kind) if isinstance(part, Scalar)]


def leaves_of(kind):
    """One entry for each scalar that a value holds."""
    if isinstance(kind, Struct):
        return [leaf for _, member in kind.members for leaf in leaves_of(member)]
    return [kind] if isinstance(kind, Scalar) else leaves_of(kind.item) * kind.count
