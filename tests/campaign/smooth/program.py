"""A whole program. Its one kernel sets the state, runs the function in some mode, and measures it."""

from dataclasses import dataclass
from random import Random

from generator.program import Call

from smooth.scope import Role, Scope
from smooth.statements import block
from smooth.steps import iteration_scope, steps
from smooth.storage import COLUMNS, MARKS, ROWS, STEPS, choose_stores

KNOB = 3  # a number that the compiler cannot see

TEXT = """#include "smooth/prelude.h"

{declarations}
Field<Real, 2> history{{{steps} + 1, rows}};
Field<Real, 1> front{{rows}}, back{{rows}};

// Gives the loss, a sum over all state, and the loss's slope in the direction of one input.
[[tic::kernel]] Real3 probe(int mode, int input, Real offset, int knob{parameters}) {{
{pairs}Real outer = Real(0.5f), loss = 0, state = 0, slope = 0;
auto function = [&]({index}) {{
{body}}};
for (auto [i, j] : ndrange(rows, columns)) {{
{start}}}
if (mode == plain) {{ {loop}function({argument}); }}
if (mode == reverse) {{ outer = ad::stop(outer); {loop}ad::{reversal}(function{more}); }}
if (mode == forward) {{ outer = ad::stop(outer); {loop}ad::forward(function{more}); }}
for (auto [i, j] : ndrange(rows, columns)) {{
{measure}}}
return {{loss, state + outer + history[{steps}, 0] + front[0] + {next_draw}, slope}};
}}
"""


@dataclass(frozen=True)
class Program:
    marked: str
    inputs: tuple  # the names of the stores with derivatives
    arrays: tuple  # the kernel's last arguments
    reversal: str
    flags: tuple
    calls: tuple = (Call("probe"),)


def derivatives_of(store, kind):
    return f"{store.name}_derivatives" if store.is_array else f"ad::{kind}({store.name})"


def once_for_each_scalar(store, text):
    tests = ["i == 0"] * (not store.has_rows) + ["j == 0"] * (not store.has_columns or store.is_list)
    text = f"for (int j = 0; j < columns; ++j) {{\n{text}}}\n" if store.is_list else text
    return f"if ({' && '.join(tests)}) {{\n{text}}}\n" if tests else text


def direction(number):
    return f"(input == {number} ? pattern({20 + number}, i, j) : Real(0))"


def weight(number):
    return f"pattern({40 + number}, i, j)"


def exists_at_start(store):
    return "j < i % 4" if store.is_list else "i < 8 && (i + j) % 5 != 0" if store.node else "true"


def start(store, number, is_named):
    if store.is_integer:
        return once_for_each_scalar(store, f"{store.at('i', 'j')} = i * i % 7;\n")
    value = f"pattern({number}, i, j)" + f" + offset * {direction(number)}" * is_named
    text = f"{store.name}.append(i, {value});" if store.is_list else f"{store.at('i', 'j')} = {value};"
    text = f"if ({exists_at_start(store)}) {text}\n"
    if is_named:
        gradient, tangent = (store.at("i", "j", derivatives_of(store, kind)) for kind in ("grad", "tangent"))
        text += f"if (mode == reverse) {gradient} = {weight(number)};\n"
        text += f"if (mode == forward && {exists_at_start(store)}) {tangent} = {direction(number)};\n"
    return once_for_each_scalar(store, text)


def measure(store, number, is_named):
    text = f"state += pattern({60 + number}, i, j) * Real({store.read('i', 'j')});\n"
    if store.node:
        text += f"if ({store.node}.is_active({store.cell('i', 'j')})) state += pattern(80, i, j);\n"
    if is_named:
        gradient, tangent = (store.at("i", "j", derivatives_of(store, kind)) for kind in ("grad", "tangent"))
        text += f"loss += {weight(number)} * {store.read('i', 'j')};\n"
        text += (
            f"if (mode == reverse && {exists_at_start(store)}) slope += {direction(number)} * {gradient};\n"
        )
        text += f"if (mode == forward) slope += {weight(number)} * {tangent};\n"
    return once_for_each_scalar(store, text)


def function_body(chance, stores, is_one_iteration):
    scope = Scope(
        chance, dict.fromkeys(stores, Role.ANYTHING), constants=("Real(0.375f)",), integers=("knob",)
    )
    if is_one_iteration:
        inner = iteration_scope(scope, allowed=(Role.READ, Role.OWN, Role.SUM), is_whole=True)
        return block(inner.inner(may_deactivate=False, exits=("return;",)), 3, 5)
    scope.reals, scope.exits = ("outer", "total"), ("return;",) * (chance.random() < 0.3)
    body, last = steps(scope, 2, 3), stores[0].at(0, 0)
    everything = "total + outer + history[knob, 0] + front[1] + back[2]"
    return f"Real total = {last};\n{body}{last} += soft({everything});\n"


def generate(seed):
    chance = Random(seed)
    is_one_iteration, has_ballast = chance.random() < 0.1, chance.random() < 0.12
    stores = choose_stores(chance, has_ballast)
    # The others get derivatives only as intermediates. In a parallel loop an array must have its own.
    named = [
        s for s in stores if s is stores[0] or chance.random() < 0.75 or (s.is_array and is_one_iteration)
    ]
    stores = named + [store for store in stores if store not in named] + [MARKS]
    arrays = [store for store in stores if store.is_array]
    parameters = [(s, s.name) for s in arrays] + [(s, derivatives_of(s, "")) for s in arrays if s in named]
    reversal = chance.choice(["tape", "backward"])
    text = TEXT.format(
        declarations="\n".join(s.declaration for s in stores if not s.is_array),
        steps=STEPS,
        parameters="".join(f", {store.declaration} {name}" for store, name in parameters),
        pairs="".join(f"ad::pair({s.name}, {derivatives_of(s, '')});\n" for s in arrays if s in named),
        index="int i" * is_one_iteration,
        loop="for (int i : range(rows)) " * is_one_iteration,
        argument="i" * is_one_iteration,
        more=", i" * is_one_iteration,
        reversal=reversal,
        # A parallel loop around ad::backward moves the random counter.
        next_draw="0" if is_one_iteration else "Real(random<float>())",
        body=function_body(chance, stores, is_one_iteration),
        start="".join(start(store, k, store in named) for k, store in enumerate(stores)),
        measure="".join(measure(store, k, store in named) for k, store in enumerate(stores)),
    )
    with_setting = (f"-DDEFAULT_ROWS={chance.choice((2, 5, 40))}", "--setting", f"rows={ROWS}")
    return Program(
        text,
        tuple(store.name for store in named),
        tuple(f"zeros({ROWS}, {COLUMNS})" if s.has_columns else f"zeros({ROWS})" for s, _ in parameters),
        reversal,
        ("--checkpoint-memory", "2") * has_ballast + with_setting * (chance.random() < 0.4),
    )
