"""Draws loops until one is of the wanted kind.

Each store is exactly as large as its indices need, so a program without a bad index is a near miss of one.
"""

import dataclasses
from random import Random

from .indices import condition, index, variable
from .model import Access, Loop
from .stores import make_store

KINDS = ("clean", "index", "race")
# A loop whose count is known only at run time is race-free only if it would be with these too.
OTHER_COUNTS = (3, 400)


def draw_access(random, names, store, action, model):
    """With a model, its indices are that access's or close to them."""
    trips = model.trips if model else random.choice([0, 0, 0, 2, 3, 5, 36])
    names = [*names, "k"] if trips else names
    if model:
        indices = [each.plus(random.choice([0, 0, 0, 1, -1, 2, 8, 40])) for each in model.indices]
    elif random.random() < 0.25 and len(names) == store.rank:
        indices = [variable(name) for name in names]
    else:
        indices = [index(random, names) for _ in range(store.rank)]
    guard = condition(random, names) if random.random() < 0.3 else None
    if model and model.condition and random.random() < 0.6:
        guard = model.condition
    style = random.choice(["direct", "direct", "reference", "lambda", "function"])
    return Access(action, store, indices, guard, trips, style)


def fit(loop, store):
    """Moves the indices to the store's origin, and gives it the shape that they fill."""
    own = [access for access in loop.accesses if access.store is store]
    visited = [
        at for access in own for iteration in loop.iterations() for at in loop.visits(access, iteration)
    ]
    if not visited:
        return False
    lows, highs = ([extreme(axis) for axis in zip(*visited, strict=True)] for extreme in (min, max))
    for access in own:
        access.indices = [
            each.plus(first - low)
            for each, first, low in zip(access.indices, store.origin, lows, strict=True)
        ]
    store.shape = tuple(high - low + 1 for low, high in zip(lows, highs, strict=True))
    return store.fits()


def draw_loop(random):
    rank = random.choice([1, 1, 2])
    lows = [random.choice([0, 0, 1, -3]) for _ in range(rank)]
    highs = [low + random.randint(5, 70 if rank == 1 else 12) for low in lows]
    key_rule = random.choice([(5, 3, 64), (27, 0, 64), (3, 1, 61), (7, 2, 20)])
    loop = Loop(lows, highs, random.choice(["constant", "constant", "argument", "data"]), key_rule, [], [])
    for name in "abc"[: random.randint(1, 3)]:
        store = make_store(random, name, is_shared=name == "a")
        loop.stores.append(store)
        # The first store is both read and changed, so that the program is near a race.
        actions = ["read", random.choice(["write", "write", "add"])] if name == "a" else []
        actions += random.choices(["read", "read", "add", "write"], k=random.randint(0 if actions else 1, 2))
        first = None
        for action in actions:
            model = first if random.random() < 0.75 else None
            loop.accesses.append(draw_access(random, loop.names(), store, action, model))
            first = first or loop.accesses[-1]
    random.shuffle(loop.accesses)
    return loop if all(fit(loop, store) for store in loop.stores) else None


def plant_bad_index(random, loop):
    position = random.randrange(len(loop.accesses))
    access = loop.accesses[position]
    indices, axis = list(access.indices), random.randrange(access.store.rank)
    amount = random.choice([1, 1, 1, 2, 30, 10**8, 2**31 - 20]) * random.choice([1, -1])
    indices[axis] = indices[axis].plus(amount)
    loop.accesses[position] = dataclasses.replace(access, indices=indices)


def is_race_free(loop, truth):
    counts = OTHER_COUNTS if loop.count_from != "constant" else ()
    return not truth.races and not any(loop.run(loop.lows[0] + count).races for count in counts)


def generate(seed, kind):
    """Gives the loop and its truth."""
    random = Random(f"{kind} {seed}")
    while True:
        loop = draw_loop(random)
        if loop is None:
            continue
        if kind == "index":
            plant_bad_index(random, loop)
        loop.source()
        truth = loop.run()
        if kind == "race" and truth.races:
            return loop, truth
        if (
            kind != "race"
            and bool(truth.bad) == (kind == "index")
            and not truth.is_ambiguous
            and is_race_free(loop, truth)
        ):
            return loop, truth
