"""Short kernels in the shapes that the CPU's loop passes and vectoriser look for, and near misses of them."""

from . import lane_indices
from .lane_fields import LENGTHS, NARROW, NUMBERS, WORDS, LaneFields, mixed, stored, word
from .lane_indices import amount
from .marks import removable
from .storage import listed


def short_axes(choose, fields):
    counts = [
        choose.choice((31, 32, 45, 70, 256, 261)),
        *choose.choices((1, 2, 3, 4, 7, 8), k=choose.choice((1, 1, 1, 2))),
    ]
    kinds = choose.choices(NUMBERS, k=2)
    source, target = fields.plain(kinds, *counts)
    at = listed("ijk"[: len(counts)])
    other = at.replace("j", choose.choice(("j", "0", f"{counts[1] - 1} - j")))
    value = mixed((f"{source}[{other}]", f"{target}[{at}]", "j"))
    store = f"{target}[{at}] = {stored(kinds[1], value)};"
    body = choose.choice(
        (store, f"if ((i + j) % 3 != 0) {store}", f"{{ total += scramble({value}); {store} }}")
    )
    return f"for (auto [{at}] : {target}) {body}"


def own_places(choose, fields):
    count, kinds = choose.choice(LENGTHS), choose.choices(NUMBERS, k=choose.randint(1, 3))
    (source,) = fields.plain(["u32"], count)
    members = fields.records(kinds, count) if len(kinds) > 1 else [fields.plain(kinds, count)[0] + "[{}]"]
    # With a shift, the last iterations have no element.
    shift = choose.choice((0, 0, 0, 3))
    cells = [(each.format(f"x + {shift}"), kind) for each, kind in zip(members, kinds, strict=True)]

    def step(depth):
        (cell, kind), (other, _) = choose.choices(cells, k=2)
        test = f"{choose.choice(('key', 'x', 'p', word(other)))} % {choose.randint(2, 5)} == 0"
        if depth == 0 or choose.chance(0.3):
            return choose.choice(
                (
                    f"{cell} = {stored(kind, 'key')};",
                    f"{cell} = {stored(kind, mixed((other, 'key')))};",
                    f"{cell} += {kind}(key % 4);",
                    f"key = key * 5 + {word(other)};",
                )
            )
        inner = f"{{ {step(depth - 1)} {step(0)} }}"
        trips = choose.choice((3, 20, "wrap(p, 5)", "wrap(x, 4)"))
        return choose.choice(
            (
                f"if ({test}) {inner}",
                f"if ({test}) {inner} else {{ {step(depth - 1)} }}",
                f"for (int k = 0; k < {trips if depth == 1 else 2}; ++k) {inner}",
                f"if ({test}) {{ {step(0)} continue; }}",
            )
        )

    body = "".join(removable(step(choose.randint(1, 2))) for _ in range(choose.randint(1, 3)))
    guard = f"if (x + {shift} >= {count}) continue;\n" if shift else ""
    return f"for (int x : {source}) {{ u32 key = {source}[x];\n{guard}{body}total += key; }}"


def shared_rows(choose, fields):
    """Matrix products and transposes."""
    rows, columns, depth = (
        choose.choice((31, 32, 35, 41)),
        choose.choice((5, 16, 19, 33)),
        choose.choice((3, 9, 18)),
    )
    kind = choose.choice(NUMBERS)
    (target,) = fields.plain([kind], rows, columns)
    low, high = (
        choose.choice((0, 0, 1)),
        choose.settings.size(rows) + choose.choice(("", "", " - wrap(p, 40)")),
    )
    head = f"for (auto [i, j] : ndrange(ivec2({low}, 0), ivec2({high}, {columns})))"
    if choose.chance(0.4):
        (source,) = fields.plain([kind], columns, rows)
        row = choose.choice(("i", "i", "i", f"{rows - 1} - i", "max(i - 1, 0)"))
        copy = choose.choice(
            (f"{target}[i, j] = {source}[j, {row}];", f"{source}[j, i] = {target}[{row}, j];")
        )
        prefix = choose.choice(
            ("", "", "if (i != j) ", "if (j % 3 != 0) ", "if ((i + p) % 3 != 0) ", "total += i ^ j; ")
        )
        return f"{head} {{ {prefix}{copy} }}"
    (right,) = fields.plain([kind], depth, columns)
    trips = choose.choice((depth, depth, f"wrap(p, {depth})", f"i % {depth}", f"j % {depth}"))
    guard = choose.choice(("", "", "if (k != 2) ", "if ((i + k) % 3 != 0) ", "if ((j + k) % 3 != 0) "))
    left = choose.choice((f"{right}[i % {depth}, k % {columns}]", f"{kind}((i + k) % 7)"))
    total = choose.choice(("sum", "sum", f"{target}[i, j]"))
    store = f"{target}[i, j] += sum;"
    ending = choose.choice((store, f"if (i % 4 != 0) {store}", f"total += scramble({word('sum')} + i);"))
    return (
        f"{head} {{ {kind} sum = 0;\n"
        f"for (int k = 0; k < {trips}; ++k) {guard}{total} += {kind}({left} * {right}[k, j]);\n{ending} }}"
    )


def narrow_value(choose, leaves, depth):
    if depth == 0:
        return f"int({choose.choice(leaves)})"
    a, b = (narrow_value(choose, leaves, choose.randrange(depth)) for _ in range(2))
    number = choose.choice(
        (1, 2, 3, 7, 127, 128, 255, 256, 32767, 32768, 65535, -1, -3, -128, "wrap(p, 200)")
    )
    b = choose.choice((b, b, f"({number})"))
    test = choose.choice(("<", "<=", ">", "=="))
    return choose.choice(
        (
            f"({a} {choose.choice('++--*&|^')} {b})",
            f"({a} {choose.choice('+-')} {b})",
            f"({a} {choose.choice(('>>', '>>', '<<'))} {choose.choice((1, 2, 7, 8, 15, 16))})",
            f"({a} {choose.choice('/%')} {choose.choice((2, 3, 9, 255, 256, -3, 40000))})",
            f"int(u32({a}) {choose.choice(('>>', '/', '%'))} {choose.choice((1, 3, 8))})",
            f"{choose.choice(('min', 'max'))}({a}, {b})",
            f"({a} {test} {b} ? {b} : {number})",
            f"int(u32({a}) {test} u32({b}))",
            f"abs({a} % 65536 - {b} % 65536)",
            f"clamp({a}, 0, 255)",
            f"int({choose.choice(NARROW)}({a}))",
        )
    )


def images(choose, fields):
    rows, columns = choose.choice((1, 3)), choose.choice(LENGTHS[3:])
    kinds = choose.choices(choose.choice((NARROW, ("u8",), ("u8", "i8"))), k=3)
    a, b, target = fields.plain(kinds, rows, columns)
    leaves = [
        f"{a}[i, j]",
        f"{b}[i, j]",
        f"{a}[i, max(j - 1, 0)]",
        f"{b}[i, min(j + 2, {columns - 1})]",
        f"{target}[i, j]",
    ]
    leaves = leaves[: choose.randint(2, 5)]
    guard = f"if ({narrow_value(choose, leaves, 1)} > 40) " if choose.chance(0.25) else ""
    value = narrow_value(choose, leaves, choose.randint(2, 4))
    store = f"{target}[i, j] = {kinds[2]}({value});"
    return (
        f"for (auto [i, j] : {target}) {guard}{store if choose.chance(0.85) else f'total += u32({value});'}"
    )


def bands(choose, fields):
    """Narrow data, and a wide value that stays the same for a while."""
    count, kind = choose.choice(LENGTHS[5:]), choose.choice(NARROW)
    source, target, table = fields.plain((kind, kind, choose.choice(NUMBERS)), count)
    band = choose.choice(("x >> 6", "x / 128", "x / 32", "x & -64", f"x / {amount(choose, 70)}"))
    gain = word(f"{table}[{band}]")
    at = choose.choice(("x", "x", f"min(x + 1, {count - 1})", f"{count - 1} - x"))
    copy = f"{target}[x] = {source}[{at}];"
    body = choose.choice(
        (f"if ({gain} % 3 != 0) {copy}", f"{target}[x] = {kind}({gain});", f"if (x % 64 < 50) {copy}")
    )
    return f"for (int x : range({amount(choose, 0, 3)}, {count})) {body}"


def conversions(choose, fields):
    kind, real = choose.choice((*NARROW, "int", "u32")), choose.choice(("float", "double", "f16"))
    source, target = fields.plain((real, kind), choose.choice(LENGTHS))
    scale = choose.choice((0.25, 8.5, 16) if real == "f16" else (0.25, 8.5, 2200, 2**28))
    value = f"{real}({source}[x] * {real}({scale}))"
    low, high = choose.choice(((0, 255), (-1, 256), (-128, 127), (0, 1024)))
    value = choose.choice(
        (value, f"clamp({value}, {real}({low}), {real}({high}))", f"max({value}, {real}({low}))")
    )
    return f"for (int x : {target}) {target}[x] = TO({kind}, {value});"


def inner_rows(choose, fields):
    """Each iteration walks along its own row."""
    rows, columns = choose.choice((3, 9, 20, 20, 257)), choose.choice(LENGTHS[1:9])
    kind = choose.choice(NUMBERS)
    source, target = fields.plain((kind, kind), rows, columns)
    first = choose.choice((0, 0, 1, "i % 5", amount(choose, 2)))
    end = choose.choice((choose.settings.size(columns), columns, f"wrap(scramble(i + p), {columns})"))
    test = choose.choice((f"k < {end}", f"k < {end}", f"k <= {end} - 1"))
    item, back = f"{source}[i, k]", choose.choice((1, 4, 15, 16, 64))
    plain_steps = (
        f"sum += {item};",
        f"sum -= {item};",
        f"if ({item} > 3) sum += {item};",
        f"sum += {source}[0, wrap({word(item)}, {columns})];",
        f"best = {choose.choice(('min', 'max'))}(best, int({item}));",
        f"bits {choose.choice('^|&+*')}= {word(item)} + k;",
        f"{target}[i, k] = {item};",
        f"if ({item} > 3) {target}[i, k] = {stored(kind, word(f'{target}[i, k]') + ' + k')};",
    )
    near_misses = (
        f"bits = bits * 3 + {word(item)};",
        f"bits = {word(item)} - bits;",
        f"if ({item} > 20) bits = k;",
        f"if (best < int({item})) {{ best = int({item}); bits = k; }}",
        f"bits += {word(item)}; {target}[i, k] = {stored(kind, 'bits')};",
        "if (bits % 4 != 0) bits += k;",
        f"if (k >= {back}) {target}[i, k] = {target}[i, k - {back}];",
        f"if (k + {back} < {columns}) {target}[i, k + {back}] = {target}[i, k];",
        f"{target}[i, k / 2] = {item};",
        f"if ({item} == 7) break;",
    )
    steps = choose.sample(plain_steps, choose.randint(1, 2)) + [choose.choice(near_misses)] * choose.chance(
        0.3
    )
    return (
        f"for (int i : range({rows})) {{ {kind} sum = 1; int best = 5, k = {first}; u32 bits = p;\n"
        f"for (; {test}; ++k) {{\n{''.join(map(removable, steps))}}}\n"
        f"total += scramble({mixed(('sum', 'best', 'bits', 'k', 'i'))}); }}"
    )


def other_axis(choose, fields):
    """The loop's last index is not the fields' last."""
    rows, columns, kind = choose.choice((3, 9, 17)), choose.choice(LENGTHS[:7]), choose.choice(WORDS)
    source, target = fields.plain((kind, kind), rows, columns)
    value = mixed((f"{source}[i, {lane_indices.inside(choose, 'x', columns)}]", f"{target}[i, x]"))
    body = choose.choice((f"{target}[i, x] = {stored(kind, value)};", f"total += scramble({value} + i);"))
    return f"for (auto [x, i] : ndrange({choose.settings.listed((columns, rows))})) {body}"


SHAPES = lane_indices.SHAPES | {
    short_axes: 1.5,
    own_places: 2.5,
    shared_rows: 3,
    images: 3,
    bands: 1,
    conversions: 1.5,
    inner_rows: 3,
    other_axis: 1,
}


def kernels(choose, name):
    """Gives the text of one shape's fields and kernels, and the name and the arguments of each call."""
    fields, seed = LaneFields(choose), choose.randrange(100)
    body = removable(choose.write(SHAPES, fields))
    # In one kernel the loops may fuse, which spoils most shapes.
    parts = {f"before_{name}": fields.before, name: body, f"after_{name}": fields.after}
    if choose.chance(0.2):
        parts = {name: "".join(parts.values())}
    text, calls = fields.declarations, []
    for kernel, statements in parts.items():
        parameters, arguments = "u32 p", (seed,)
        if fields.array and kernel == name:
            parameters, arguments = f"u32 p, Array<{fields.array[0]}, 1> items", (seed, fields.array)
            statements += removable("for (int q : items) total += scramble(q * 77u + u32(int(items[q])));")
        text += removable(
            f"[[tic::kernel]] u32 {kernel}({parameters}) {{\nu32 total = 0;\n{statements}return total;\n}}"
        )
        calls.append((kernel, arguments))
    return removable(text), calls
