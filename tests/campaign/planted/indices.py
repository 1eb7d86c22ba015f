"""Integer expressions, as source text and as functions of the loop's variables."""

from collections.abc import Callable
from dataclasses import dataclass

KEYS = 64


def wrapped(number):
    return (number + 2**31) % 2**32 - 2**31


def quotient(a, b):
    return -(-a // b) if a < 0 else a // b


@dataclass(frozen=True)
class Expression:
    text: str
    value: Callable

    def plus(self, amount):
        if amount == 0:
            return self
        text = f"{self.text} {'+' if amount > 0 else '-'} {abs(amount)}"
        return Expression(text, lambda at: wrapped(self.value(at) + amount))

    def then(self, template, function):
        inner = self.text if self.text.isalnum() else f"({self.text})"
        return Expression(template.format(inner), lambda at: wrapped(function(self.value(at))))


def variable(name):
    return Expression(name, lambda at: at[name])


def key_of(inner):
    """From the field `keys`, which the loop only reads."""
    text = f"keys[({inner.text}) & {KEYS - 1}]"
    return Expression(text, lambda at: at["keys"][inner.value(at) % KEYS])


def combined(a, factor, b):
    return Expression(
        f"({a.text}) * {factor} + ({b.text})", lambda at: wrapped(a.value(at) * factor + b.value(at))
    )


def index(random, names, depth=2):
    if depth == 0 or random.random() < 0.3:
        return variable(random.choice(names)) if random.random() < 0.93 else Expression("0", lambda _: 0)
    inner, n = index(random, names, depth - 1), random.randint(2, 9)
    choices = [
        lambda: inner.then(f"{n} * {{}}", lambda x: n * x),
        lambda: inner.then("2 * {}", lambda x: 2 * x),
        lambda: inner.then(f"({n} - {{}})", lambda x: n - x),
        lambda: inner.then(f"{{}} / {n}", lambda x: quotient(x, n)),
        lambda: inner.then(f"{{}} % {5 * n}", lambda x: x - quotient(x, 5 * n) * 5 * n),
        lambda: inner.then(f"mod({{}} * 7, {8 * n})", lambda x: x * 7 % (8 * n)),
        lambda: inner.then(f"({{}} ^ {n})", lambda x: x ^ n),
        lambda: inner.then(f"({{}} & {2**n - 1})", lambda x: x & 2**n - 1),
        lambda: inner.then("({} >> 1)", lambda x: x >> 1),
        lambda: inner.then(f"clamp({{}}, 1, {4 * n})", lambda x: min(max(x, 1), 4 * n)),
        lambda: inner.then(f"({{0}} < {n} ? {{0}} + 40 : {{0}})", lambda x: x + 40 if x < n else x),
        lambda: inner.then("int({} * 1.5f)", lambda x: int(x * 1.5)),
        lambda: inner.plus(random.randint(-3, 3)),
        lambda: combined(inner, random.choice([1, 3, 8, 40]), variable(random.choice(names))),
        lambda: key_of(inner),
        lambda: key_of(inner),
    ]
    return random.choice(choices)()


def condition(random, names):
    subject, n = variable(random.choice(names)), random.randint(1, 12)
    both = combined(subject, 1, variable(random.choice(names)))
    choices = [
        subject.then(f"{{}} % 2 == {n % 2}", lambda x: x - quotient(x, 2) * 2 == n % 2),
        both.then(f"({{}} & 1) == {n % 2}", lambda x: x % 2 == n % 2),
        subject.then(f"{{}} < {n}", lambda x: x < n),
        subject.then(f"{{}} >= {n}", lambda x: x >= n),
        subject.then(f"{{}} == {n}", lambda x: x == n),
        key_of(subject).then("{} % 3 == 0", lambda x: x % 3 == 0),
    ]
    return random.choice(choices)
