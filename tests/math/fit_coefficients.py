#!/usr/bin/env python3
"""Prints compiler/include/tic/math/coefficients.h or, given the argument `special`, special_coefficients.h.

Needs mpmath; pipe the output through clang-format.
"""

import sys
from collections.abc import Callable
from dataclasses import dataclass

from mpmath import (
    asin,
    atan,
    atanh,
    cbrt,
    chebyfit,
    cos,
    erf,
    erfc,
    exp,
    expm1,
    floor,
    frexp,
    ldexp,
    log,
    loggamma,
    lu_solve,
    matrix,
    mp,
    mpf,
    nint,
    pi,
    sin,
    sinh,
    sqrt,
)

mp.prec = 300
PRECISION = {"float": 24, "double": 53}
NEAR_ZERO = mpf(2) ** -40
LARGEST_LOG_RATIO = (sqrt(2) - 1) / (sqrt(2) + 1)


@dataclass
class Fit:
    """A polynomial P(x) close to target(x), where an error in P counts `weight(x)` times in the result."""

    name: str
    comment: str
    target: Callable
    weight: Callable
    low: mpf
    high: mpf
    terms: dict
    variable: str = "x"


def series_tail(name, comment, function, head, power, limit, terms, relative=True):
    """Fits function(x) = head(x) + x^power P(x^2) for |x| <= limit."""
    return Fit(
        name,
        comment,
        lambda z: (function(sqrt(z)) - head(sqrt(z))) / sqrt(z) ** power,
        lambda z: sqrt(z) ** power / (function(sqrt(z)) if relative else 1),
        NEAR_ZERO,
        mpf(limit) ** 2,
        terms,
        "z",
    )


def both(float_terms, double_terms):
    return {"float": float_terms, "double": double_terms}


# A reduced argument can pass its nominal bound a little, since the quotient is rounded.
SLACK = mpf("1.002")
FITS = [
    series_tail(
        "sine_tail", "sin x = x + x^3 P(x^2), |x| <= pi/4", sin, lambda x: x, 3, SLACK * pi / 4, both(3, 6)
    ),
    series_tail(
        "cosine_tail", "cos x = 1 + x^2 P(x^2), |x| <= pi/4", cos, lambda x: 1, 2, SLACK * pi / 4, both(4, 7)
    ),
    series_tail(
        "wide_sine_tail",
        "sin x = x + x^3 P(x^2), |x| <= pi/2, lowered by 2^-24 at the peak so that no rounding passes 1",
        lambda x: sin(x) - (2 * x / pi) ** 5 / 2**24,
        lambda x: x,
        3,
        SLACK * pi / 2,
        {"float": 4},
    ),
    series_tail(
        "wide_cosine_tail",
        "cos x = 1 + x^2 P(x^2), |x| <= pi/2, in absolute error",
        cos,
        lambda x: 1,
        2,
        SLACK * pi / 2,
        {"float": 4},
        relative=False,
    ),
    series_tail(
        "arcsine_tail", "asin x = x + x^3 P(x^2), |x| <= 1/2", asin, lambda x: x, 3, 0.5, both(5, 12)
    ),
    series_tail("arctangent_tail", "atan x = x + x^3 P(x^2), |x| <= 1", atan, lambda x: x, 3, 1, both(8, 20)),
    series_tail("sinh_tail", "sinh x = x + x^3 P(x^2), |x| <= 1", sinh, lambda x: x, 3, 1, both(3, 7)),
    series_tail(
        "atanh_tail",
        "atanh x = x + x^3 P(x^2), |x| <= 3 - 2 sqrt 2",
        atanh,
        lambda x: x,
        3,
        LARGEST_LOG_RATIO,
        both(3, 7),
    ),
    series_tail(
        "precise_atanh_tail",
        "atanh x = x + x^3 / 3 + x^5 P(x^2), |x| <= 3 - 2 sqrt 2",
        atanh,
        lambda x: x + x**3 / 3,
        5,
        LARGEST_LOG_RATIO,
        both(3, 7),
    ),
    Fit(
        "exponential_tail",
        "exp x = 1 + x + x^2 P(x), |x| <= ln(2) / 2",
        lambda x: (expm1(x) - x) / x**2,
        lambda x: abs(x**2 / expm1(x)),
        -SLACK * log(2) / 2,
        SLACK * log(2) / 2 + NEAR_ZERO,
        both(5, 11),
    ),
    Fit(
        "cube_root_estimate",
        "cbrt x = P(x), 1 <= x <= 2",
        cbrt,
        lambda x: 1 / cbrt(x),
        mpf(1),
        mpf(2),
        both(5, 5),
    ),
]


def scaled_erfc_excess(t):
    x = 3 * (1 + t) / (1 - t)
    return (1 + 2 * x) * exp(x * x) * erfc(x) - 1


SPECIAL_FITS = [
    Fit(
        "erf_tail",
        "erf x = x + x P(x^2), |x| <= 1",
        lambda z: erf(sqrt(z)) / sqrt(z) - 1,
        lambda z: sqrt(z) / erf(sqrt(z)),
        NEAR_ZERO,
        mpf(1),
        both(7, 13),
        "z",
    ),
    Fit(
        "erfc_tail",
        "erfc x = exp(-x^2) (1 + P(t)) / (1 + 2 x), where t = (x - 3) / (x + 3), 1/2 <= x <= 28",
        scaled_erfc_excess,
        lambda t: 1 / (1 + scaled_erfc_excess(t)),
        mpf(-5) / 7,
        mpf(25) / 31,
        both(11, 23),
        "t",
    ),
    Fit(
        "log_gamma_tail",
        "lgamma(2 + x) = 27/64 x + x P(x), |x| <= 1/2",
        lambda x: loggamma(2 + x) / x - mpf(27) / 64,
        lambda x: x / loggamma(2 + x),
        mpf(-0.5),
        mpf(0.5) + NEAR_ZERO,
        both(10, 20),
    ),
]


def round_to(value, bits, rounding=nint):
    fraction, exponent = frexp(value)
    return ldexp(rounding(ldexp(fraction, bits)), exponent - bits)


def minimax(rows, targets, weights):
    """Lawson's iteration: least squares, with each point's share grown by its last error."""
    count = len(rows[0])
    shares = [mpf(1)] * len(rows)
    for _ in range(25):
        scaled = [
            [share * weight**2 * x for x in row]
            for row, share, weight in zip(rows, shares, weights, strict=False)
        ]
        scaled, columns = list(zip(*scaled, strict=False)), list(zip(*rows, strict=False))
        normal = matrix([[mp.fdot(scaled[i], columns[j]) for j in range(count)] for i in range(count)])
        solution = list(lu_solve(normal, matrix([mp.fdot(column, targets) for column in scaled])))
        errors = [
            abs(w * (mp.fdot(row, solution) - t)) for row, t, w in zip(rows, targets, weights, strict=False)
        ]
        worst = max(errors)
        shares = [share * error / worst for share, error in zip(shares, errors, strict=False)]
    return solution


def fit_polynomial(fit, terms, bits):
    """Rounds the coefficients from the lowest up, refitting the others to absorb each rounding."""
    samples = 12 * terms + 40
    points = [fit.low + (fit.high - fit.low) * (1 - cos(pi * i / (samples - 1))) / 2 for i in range(samples)]
    rest, weights = [fit.target(x) for x in points], [fit.weight(x) for x in points]
    coefficients = []
    for first in range(terms):
        rows = [[x**power for power in range(first, terms)] for x in points]
        coefficients.append(round_to(minimax(rows, rest, weights)[0], bits))
        rest = [value - coefficients[-1] * x**first for value, x in zip(rest, points, strict=False)]
    return coefficients, max(abs(value * weight) for value, weight in zip(rest, weights, strict=False))


def interpolate(fit, terms, bits):
    """At Chebyshev's nodes, which is nearly minimax and far quicker for a long polynomial."""
    highest_first = [round_to(c, bits) for c in chebyfit(fit.target, [fit.low, fit.high], terms)]
    points = mp.linspace(fit.low, fit.high, 12 * terms)
    errors = [abs((mp.polyval(highest_first, x) - fit.target(x)) * fit.weight(x)) for x in points]
    return highest_first[::-1], max(errors)


def literal(value, kind):
    digits, exponent = float(round_to(value, PRECISION[kind])).hex().split("p")
    return digits.rstrip("0").rstrip(".") + "p" + exponent + ("f" if kind == "float" else "")


def print_polynomial(fit, method):
    print(f"// {fit.comment}.")
    for kind, terms in fit.terms.items():
        coefficients, error = method(fit, terms, PRECISION[kind])
        x = fit.variable
        print(f"constexpr {kind} {fit.name}({kind} {x}) {{  // error 2^{float(log(error, 2)):.1f}")
        print(f"{kind} p = {literal(coefficients[-1], kind)};")
        for index in reversed(range(terms - 1)):
            sign = "-" if coefficients[index] < 0 else "+"
            print("p =" if index else "return", f"p * {x} {sign} {literal(abs(coefficients[index]), kind)};")
        print("}")
    print()


def pieces(value, widths):
    """Pieces of the given numbers of bits, whose sum is the value."""
    for width in widths:
        piece = round_to(value, width)
        value -= piece
        yield piece


def print_constants(kind):
    bits = PRECISION[kind]
    half = bits // 2
    # These leave room for the quotients of arguments up to `largest_near_angle`.
    short, angle_limit = (11, 2**13) if kind == "float" else (32, 2**21)
    print(f"template <> struct Constants<{kind}> {{")

    def define(names, values):
        for name, value in zip(names.split(), values, strict=False):
            print(f"static constexpr {kind} {name} = {literal(value, kind)};")

    define("pi one_over_pi root_half", [pi, 1 / pi, sqrt(0.5)])
    define("ln2 log2_e cbrt2 cbrt4", [log(2), 1 / log(2), cbrt(2), cbrt(4)])
    define("largest_near_angle", [mpf(angle_limit)])
    define("half_pi_1 half_pi_2 half_pi_3 half_pi_4", pieces(pi / 2, [short, short, short, bits]))
    define("pi_head pi_tail", pieces(pi, [8 if kind == "float" else short, bits]))
    define("ln2_head ln2_tail", pieces(log(2), [half, bits]))
    define("log10_2_head log10_2_tail", pieces(log(2, 10), [half, bits]))
    define("two_thirds_log2_e_head two_thirds_log2_e_tail", pieces(2 / (3 * log(2)), [half, bits]))

    word, largest_exponent = (32, 127) if kind == "float" else (64, 1023)
    count = (largest_exponent - (bits - 1) + word) // word + 4
    with mp.workprec(word * count + 64):
        words = [int(floor(ldexp(1 / (2 * pi), word * i))) % 2**word for i in range(count)]
    print("// The bits of 1 / (2 pi), after one word for its whole part.")
    spelled = ", ".join(f"{w:#0{word // 4 + 2}x}" for w in words)
    print(f"static constexpr u{word} turns_per_radian[] = {{{spelled}}};")
    print(f"static constexpr u{word} eighth_pi_in_fixed_point = {int(nint(ldexp(pi / 8, word))):#x};")
    print("};\n")


def print_special():
    print("// Each polynomial interpolates at Chebyshev's nodes. Its error is that of the formula, relative.")
    print("#pragma once\n\nnamespace tic::detail {\n")
    for fit in SPECIAL_FITS:
        print_polynomial(fit, interpolate)


def print_elementary():
    print(
        "// Each polynomial is a minimax fit. Its error is that of the whole formula, relative unless stated."
    )
    print("#pragma once\n\n#include <tic/math/scalars.h>\n\nnamespace tic::detail {\n")
    print(
        "// A constant in pieces is their sum. All but the last are short, so that products with them"
        " are exact."
    )
    print("template <class T> struct Constants;\n")
    for kind in PRECISION:
        print_constants(kind)
    for fit in FITS:
        print_polynomial(fit, fit_polynomial)


def main():
    print("// Written by tests/math/fit_coefficients.py: change that, not this.")
    if sys.argv[1:] == ["special"]:
        print_special()
    else:
        print_elementary()
    print("}  // namespace tic::detail")


if __name__ == "__main__":
    main()
