"""Index arithmetic with known bounds: the patterns that the vectoriser and the alias analysis look for."""

from .scope import Index


def shifted(index, by):
    return index if by == 0 else Index(f"({index.text} + {by})", index.low + by, index.high + by)


def scaled(index, by):
    return index if by == 1 else Index(f"({index.text} * {by})", *sorted((index.low * by, index.high * by)))


def clamped(index, low, high):
    text = index.text
    if index.low < low:
        text = f"max({text}, {low})"
    if index.high > high:
        text = f"min({text}, {high})"
    return Index(text, min(max(index.low, low), high), min(max(index.high, low), high))


def derived(choose, scope, depth=2):
    """A function of the indices in scope, most often of the innermost."""
    if depth == 0 or choose.chance(0.25):
        return choose.pick(scope.indices[-2:] if choose.chance(0.7) else scope.indices)
    index = derived(choose, scope, depth - 1)
    text, low, high = index.text, index.low, index.high
    by = choose.choice((2, 3, 4, 8, 16, 32, 33, 64))
    match choose.randrange(10):
        case 0:
            return scaled(index, choose.choice((-2, -1, -1, 2, 2, 3, 4, 8, 9)))
        case 1:
            other = derived(choose, scope, depth - 1)
            if choose.chance(0.5):
                return Index(f"({text} + {other.text})", low + other.low, high + other.high)
            return Index(f"({text} - {other.text})", low - other.high, high - other.low)
        case 2:
            return Index(f"({text} / {by})", int(low / by), int(high / by))
        case 3:
            return Index(f"({text} % {by})", 1 - by if low < 0 else 0, by - 1)
        case 4:
            return choose.choice(
                (Index(f"({text} >> 1)", low >> 1, high >> 1), Index(f"({text} << 1)", 2 * low, 2 * high + 1))
            )
        case 5:
            return clamped(index, *sorted((choose.randint(low, high), choose.randint(low, high))))
        case 6:
            return choose.choice(
                (Index(f"({text} ^ 1)", low & ~1, high | 1), Index(f"({text} & {by - 1})", 0, by - 1))
            )
        case _:
            return shifted(index, choose.choice((-3, -1, -1, 1, 1, 2, 7)))


def fitted(choose, index, low, count):
    """Brings an index into the `count` values from `low`."""
    high = low + count - 1
    if index.high - index.low < count and (choose.chance(0.7) or low <= index.low <= index.high <= high):
        return shifted(index, min(max(0, low - index.low), high - index.high)).text
    if choose.chance(0.6):
        return clamped(index, low, high).text
    return shifted(Index(f"({shifted(index, max(0, -index.low)).text} % {count})", 0, count - 1), low).text


def comparison(choose, scope):
    index = derived(choose, scope, 1)
    limit = (
        derived(choose, scope, 1).text
        if choose.chance(0.3)
        else choose.randint(index.low - 1, index.high + 1)
    )
    sides = [index.text, limit]
    choose.shuffle(sides)
    if choose.chance(0.2):
        sides = [f"u32({side})" for side in sides]
    return f"({sides[0]} {choose.choice(('<', '<=', '>', '>=', '==', '!='))} {sides[1]})"
