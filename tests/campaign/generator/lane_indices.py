"""Loops whose indices are regular over stretches, move slowly, or pick the members of records."""

from .lane_fields import LENGTHS, NARROW, NUMBERS, WORDS, mixed, stored, word
from .marks import removable

INT_MAX = 2**31 - 1


def amount(choose, *numbers):
    """A constant, or a value that only a run can tell."""
    number = choose.choice(numbers)
    return choose.choice(
        (f"({number})", f"({number})", f"({number} + wrap(p, 3))", f"({number} + int(p / 999))")
    )


def bent(choose, x):
    """Any int that follows `x` piece by piece."""
    size, edge = amount(choose, 3, 16, 32, 33, 64, 100), amount(choose, -20, -1, 0, 1, 17, 40, 64)
    block = choose.choice((16, 32, 64))
    bits = choose.choice((size, edge, block - 1, block, -block))
    test = choose.choice(("<", "<=", ">", ">=", "==", "!="))
    extreme, kind = choose.choice(("min", "max")), choose.choice(("int", "u32"))
    return choose.choice(
        (
            f"({x} + {edge})",
            f"({edge} - {x})",
            f"({x} * {choose.choice((2, 3, -2))})",
            f"min({x}, {edge})",
            f"max({x}, {edge})",
            f"abs({x} % 1000 - {edge})",
            f"({x} % {size})",
            f"({x} / {size})",
            f"int(u32({x}) {choose.choice('%/')} u32({size}))",
            f"({x} {choose.choice('&^|')} {bits})",
            f"({choose.choice(('int', 'u32'))}({x}) >> {amount(choose, 0, 4, 5, 6)})",
            f"({x} {test} {edge} ? {x} : {size})",
            f"(u32({x}) {test} u32({edge}) ? {edge} : {x} + 1)",
            f"({x} {test} {edge} ? {x} + {size} : {x})",
            f"({extreme}({kind}({x}), {kind}({size})) {test} {kind}({edge}) ? {x} : {size})",
            f"({extreme}({x}, min(x, {size})) {test} {edge})",
            f"({x} {test} x + {choose.randint(-1, 1)} ? {x} : {size})",
        )
    ).join(("int(", ")"))


def inside(choose, x, count):
    """From 0 to count - 1."""
    for _ in range(choose.choice((0, 0, 1, 1, 2))):
        x = bent(choose, x)
    extent = choose.settings.size(count)
    return choose.choice(
        (
            f"clamp({x}, 0, {extent} - 1)",
            f"clamp({x}, 0, {extent} - 1)",
            f"wrap({x}, {extent})",
            f"({x} % {extent} + {extent}) % {extent}",
            f"({x} & {2 ** (count.bit_length() - 1) - 1})",
            f"(u32({x}) < u32({extent}) ? {x} : 0)",
        )
    )


def stretch_read(choose, source, x, count):
    if choose.chance(0.75):
        return f"sum = sum * 3 + {word(f'{source}[{inside(choose, x, count)}]')};"
    skip = choose.choice(("", " else sum ^= 5;"))
    at = bent(choose, x) if choose.chance(0.5) else x
    return f"{{ int at = {at}; if (at >= 0 && at < {count}) sum += {word(f'{source}[at]')};{skip} }}"


def stretches(choose, fields):
    count, kinds = choose.choice(LENGTHS), choose.choices(NUMBERS, k=2)
    source, target = fields.plain(kinds, count)
    origin = choose.choice((0, 0, 0, 0, -5, -70, 3, INT_MAX - count - 9, -INT_MAX + 9))
    reach = amount(choose, 1, 2, 5)
    body = "".join(removable(stretch_read(choose, source, "x", count)) for _ in range(choose.randint(0, 2)))
    if not body or choose.chance(0.4):
        head, x = choose.choice(
            (
                (
                    f"int k = -{reach}; k <= {reach}; ++k",
                    choose.choice(("(x + k)", "(x - k)", "(x + 2 * k)")),
                ),
                (f"int k = x - {reach}; k <= x + {reach}; ++k", "k"),
                (f"int k = x + {reach}; k > x - {reach}; k -= {choose.randint(1, 2)}", "k"),
                (f"int k = max(x - {reach}, {origin}); k < min(x + {reach}, {origin + count}); ++k", "k"),
                (f"int k = 0; k < {reach} * 3; ++k", "(x + k)"),
            )
        )
        leave = "if (sum % 11 == 0) break;" if choose.chance(0.15) else ""
        body += removable(f"for ({head}) {{ {stretch_read(choose, source, x, count)} {leave} }}")
    if choose.chance(0.12):
        tap = word(f"{source}[clamp(x + k / 4 - k % 4, 0, {count - 1})]")
        body += removable(f"for (int k = 0; k < 16; ++k) sum += {tap} * (k * k * 77 % 13);")
    cell = f"{target}[x - ({origin})]"
    store = f"{cell} = {stored(kinds[1], 'sum')};"
    ending = choose.choice(
        (
            store,
            store,
            f"sum += {word(cell)}; {store}",
            f"if ({bent(choose, 'x')} > 9) {store}",
            "total += scramble(sum + x);",
        )
    )
    low = origin + choose.choice((0, 0, 1, 3))
    high = f"{origin} + {choose.settings.size(count)}{choose.choice(('', '', ' - wrap(p, 5)'))}"
    return f"for (int x : range({low}, {high})) {{ u32 sum = p;\n{body}{ending} }}"


def slow_indices(choose, fields):
    count, kinds = choose.choice(LENGTHS), choose.choices(NUMBERS, k=2)
    source, target = fields.plain(kinds, count)
    x = choose.choice(("x", "x", f"({count - 1} - x)"))
    slow = (
        f"{x} / 2",
        f"{x} / 3",
        f"{x} >> 2",
        f"{x} * 3 / 4",
        f"int(float({x}) * 0.375f)",
        f"int({x} * (float(p % 9) * 0.25f))",
        f"{x} / (1 + wrap(p, 4))",
        f"{x} + int({source}[x]) % 2",
    )
    reads = [f"{source}[clamp(at + {k}, 0, {count - 1})]" for k in range(choose.randint(1, 2))]
    guard = f"if ({word(f'{target}[x]')} % 3 != 0) " if choose.chance(0.3) else ""
    store = f"{target}[x] = {stored(kinds[1], mixed(reads))};"
    return f"for (int x : {target}) {{ int at = {choose.choice(slow)};\n{guard}{store} }}"


def records(choose, fields):
    """Reads and writes some members of a record, at the loop's own index or at one that is looked up."""
    count, width = choose.choice(LENGTHS[:9]), choose.randint(2, 8)
    pool = choose.choice((WORDS, WORDS, ("float",), (choose.choice(NARROW),), NUMBERS))
    kinds = choose.choices(pool, k=width)
    if choose.chance(0.25):
        kinds = [choose.choice((*WORDS, "u8", "i16"))] * width
        name = fields.items(kinds[0], count * width)
        members = [f"{name}[({{}}) * {width} + {k}]" for k in range(width)]
    else:
        members = fields.records(kinds, count)
    keys, target = fields.plain(("u32", "u32"), count)
    # No length has the factor 17, so each iteration has its own record.
    shuffled = f"(x * 17 + wrap(p, 9)) % {count}"
    own = choose.choice(("x", "x", "x", f"{count - 1} - x", shuffled, shuffled))
    writes = choose.chance(0.6)
    at = own if writes or choose.chance(0.3) else f"wrap({keys}[x], {count})"
    share = choose.choice((0.5, 0.8, 1))
    reads = [each.format("at") for each in members if choose.chance(share)]
    # Lanes pay for a scatter only beside enough arithmetic.
    rounds = "sum = scramble(sum); " * choose.choice((0, 4))
    body = f"u32 sum = {mixed([f'{keys}[x]', *reads])}; {rounds}\n"
    for member, kind in zip(members, kinds, strict=True):
        if writes and choose.chance(share):
            guard = "if (sum % 3 != 0) " if choose.chance(0.1) else ""
            body += removable(f"{guard}{member.format('at')} = {stored(kind, 'sum = scramble(sum + 9)')};")
    guard = choose.choice(("", "", f"if ({keys}[x] % 4 != 0) ", f"if (x < {count // 2}) "))
    return f"for (int x : {target}) {{ int at = {at};\n{guard}{{ {body}{target}[x] = sum; }} }}"


def counters(choose, fields):
    """The slots come in any order, so they are hashed without their positions and then cleared."""
    count = choose.choice(LENGTHS)
    source, slots = fields.plain(("u32", "u32"), count)
    kind, step = choose.choice(("int", "int", "u32")), choose.choice((1, 1, 1, -1))
    start = 0 if step > 0 else count - 1
    counter = choose.name("lane")
    fields.declarations += f"Field<{kind}, 0> {counter};\n"
    guard = choose.choice(("", f"if ({source}[x] % {choose.randint(2, 9)} == 0) ", f"if (x > {count // 3}) "))
    return (
        f"{slots}.fill(0); {counter}[] = {start};\n"
        f"for (int x : {source}) {guard}"
        f"{slots}[int(atomic_add({counter}[], {kind}({step})))] = {source}[x] | 1;\n"
        f"for (int x : {slots}) {{ total += scramble({slots}[x]); {slots}[x] = {slots}[x] != 0; }}\n"
        f"total += u32({counter}[]);"
    )


def splats(choose, fields):
    """Updates of neighbouring bins, enough of them to pay for private copies."""
    kind, count = choose.choice(WORDS), choose.choice((9, 16, 40))
    (bins,) = fields.plain([kind], count)
    at = choose.choice((f"wrap(noise, {count - 4})", f"x / 64 % {count - 4}", f"x % {count - 4}"))
    offsets = choose.choice(((0,), (0, 1), (0, 1, 2), (0, 1, 2, 3), (0, 2, 3), (1, 0, 1)))
    updates = "".join(removable(f"{bins}[at + {k}] += {kind}(noise >> {k + 9} & 7);") for k in offsets)
    guard = "if (noise % 5 != 0) " if choose.chance(0.4) else ""
    trips = choose.choice((131, 700, 2051))
    return (
        f"for (int x : range({trips})) {{ u32 noise = scramble(x * 40503u + p); int at = {at};\n"
        f"{guard}{{\n{updates}}} }}"
    )


def local_arrays(choose, fields):
    count, size, kind = choose.choice(LENGTHS[:8]), choose.choice((3, 5, 17, 40)), choose.choice(NUMBERS)
    source, target = fields.plain(("u32", "u32"), count)
    steps = (
        f"if (key % 3 == 0) kept[wrap(p, {size})] = {stored(kind, 'key')};",
        f"if (key % 5 < 2) kept[wrap(key >> 4, {size})] = {stored(kind, 'x')};",
        f"for (int k = 0; k < wrap(key, {size}); ++k) kept[k] = {stored(kind, word('kept[k + 1]'))};",
        f"if (key % 2 == 0) for (int k = 0; k < {size}; ++k) kept[k] = {stored(kind, 'key >> k % 9')};",
    )
    body = "".join(map(removable, choose.choices(steps, k=3)))
    reads = mixed((f"kept[wrap(p, {size})]", f"kept[wrap(key >> 9, {size})]"))
    return (
        f"for (int x : {target}) {{ u32 key = {source}[x]; {kind} kept[{size}] = {{}};\n"
        f"{body}{target}[x] = {reads}; }}"
    )


SHAPES = {stretches: 5, slow_indices: 1.5, records: 4, counters: 1, splats: 1, local_arrays: 0.7}
