"""One parallel loop of a few accesses: its source, and what it does."""

import itertools
from collections import defaultdict
from dataclasses import dataclass, field

from .indices import KEYS, Expression
from .stores import Store

WORD = 2**32


@dataclass
class Access:
    action: str  # read, write or add
    store: Store
    indices: list[Expression]
    condition: Expression | None
    trips: int  # of an inner loop over `k`, or 0
    style: str
    line: int = 0

    def source(self):
        element = self.store.element([each.text for each in self.indices])
        place = {
            "direct": element,
            "reference": "place",
            "lambda": "place()",
            "function": f"same({element})",
        }[self.style]
        text = {
            "read": f"sum = sum * 31 + {place};",
            "write": f"{place} = sum * 2 + 1;",
            "add": f"{place} += sum % 7 + 1;",
        }[self.action]
        if self.style == "reference":
            text = f"{{ u32& place = {element}; {text} }}"
        if self.style == "lambda":
            text = f"{{ auto place = [&]() -> u32& {{ return {element}; }}; {text} }}"
        if self.condition:
            text = f"if ({self.condition.text}) {text}"
        if self.trips:
            text = f"for (int k = 0; k < {self.trips}{' + zero' if self.trips % 2 else ''}; ++k) {text}"
        return text


@dataclass
class Truth:
    bad: set = field(default_factory=set)  # (line, indices)
    races: set = field(default_factory=set)  # (the read's line, the write's)
    is_ambiguous: bool = False  # iterations write one element, in an order that shows
    digest: int = 0


@dataclass
class Loop:
    lows: list
    highs: list
    count_from: str  # the first axis's end is a constant, an argument or data
    key_rule: tuple
    stores: list
    accesses: list

    def names(self):
        return ["i", "j"][: len(self.lows)]

    def visits(self, access, iteration):
        at = dict(zip(self.names(), iteration, strict=True), keys=self.keys)
        for at["k"] in range(access.trips or 1):
            if access.condition is None or access.condition.value(at):
                yield tuple(each.value(at) for each in access.indices)

    def iterations(self, first_end=None):
        highs = [first_end or self.highs[0], *self.highs[1:]]
        return itertools.product(*map(range, self.lows, highs))

    def __post_init__(self):
        factor, shift, modulus = self.key_rule
        self.keys = [(k * factor + shift) % modulus for k in range(KEYS)]

    def run(self, first_end=None):
        truth, memory = Truth(), {}
        users = defaultdict(set)
        for iteration in self.iterations(first_end):
            total = sum(each * weight for each, weight in zip(iteration, (3, 1000), strict=False)) % WORD
            own = {}
            for access in self.accesses:
                store = access.store
                for indices in self.visits(access, iteration):
                    if not store.contains(indices):
                        truth.bad.add((access.line, indices))
                        total = total * 31 % WORD if access.action == "read" else total
                        continue
                    key, is_private = (store.name, store.number_of(indices)), store.kind == "private"
                    cells = own if is_private else memory
                    old = cells.get(key, 0 if is_private else key[1] * 5 + 1)
                    if access.action == "read":
                        total = (total * 31 + old) % WORD
                    else:
                        cells[key] = (
                            total * 2 + 1 if access.action == "write" else old + total % 7 + 1
                        ) % WORD
                    if not is_private:
                        users[key].add((iteration, access.action, access.line))
            truth.digest += total
        for visits in users.values():
            self.judge(visits, truth)
        # Each element adds its change, times a weight.
        truth.digest += sum(
            (value - number * 5 - 1) * (2 * number + 3) for (_, number), value in memory.items()
        )
        truth.digest %= WORD
        return truth

    @staticmethod
    def judge(visits, truth):
        by_site = defaultdict(set)
        for iteration, action, line in visits:
            by_site[action, line].add(iteration)
        for ((first, line), these), ((second, other), those) in itertools.product(by_site.items(), repeat=2):
            if len(these | those) == 1:
                continue
            if first == "read" and second != "read":
                truth.races.add((line, other))
            truth.is_ambiguous |= first == "write" and second != "read"

    def source(self):
        """Also gives each access its line."""
        shared = [store for store in self.stores if store.kind != "private"]
        arrays = "".join(
            f", Array<u32, {store.rank}> {store.name}" for store in shared if store.kind == "array"
        )
        end = {"constant": str(self.highs[0]), "argument": "n", "data": "count[]"}[self.count_from]
        if len(self.lows) == 1:
            head, start = f"int i : range({self.lows[0]}, {end})", "i * 3"
        else:
            head = f"auto [i, j] : ndrange(ivec2{tuple(self.lows)}, ivec2({end}, {self.highs[1]}))"
            start = "i * 3 + j * 1000"
        lines = [
            "#include <tic/lang.h>",
            "#include <tic/settings.h>",
            "using namespace tic;",
            "struct Pair { u32 first, second; };",
            "u32& same(u32& place) { return place; }",
            f"Field<int, 1> keys{{{KEYS}}};",
            "Field<int> count;",
            *filter(None, (store.declaration() for store in shared)),
            f"[[tic::kernel]] void go(int n, int zero{arrays}) {{",
            "  count[] = n;",
            "  for (int t : keys) keys[t] = (t * {} + {}) % {};".format(*self.key_rule),
            *("  " + store.for_each("cell = number * 5 + 1;") for store in shared),
            "  u32 digest = 0;",
            f"  for ({head}) {{",
            f"    u32 sum = {start};",
            *("    " + store.local_declaration() for store in self.stores if store.kind == "private"),
        ]
        for access in self.accesses:
            lines.append("    " + access.source())
            access.line = len(lines)
        summed = "digest += (cell - number * 5 - 1) * (2 * number + 3);"
        lines += ["    digest += sum;", "  }", *("  " + store.for_each(summed) for store in shared)]
        return "\n".join([*lines, '  print("{}", digest);', "}", ""])

    def call(self):
        arrays = [store for store in self.stores if store.kind == "array"]
        return (
            f"go({self.highs[0]}, 0{''.join(f', zeros({str(list(each.shape))[1:-1]})' for each in arrays)})"
        )
