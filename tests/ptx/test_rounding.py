"""Every format and rounding on seeded operands, against exact fractions that are rounded once."""

import functools
import random
from fractions import Fraction

import pytest

from ptx.by_hand import HEADER, OK, run

FORMATS = {"f16": (5, 10), "bf16": (8, 7), "f32": (8, 23), "f64": (11, 52)}
MODES = ["rn", "rz", "rm", "rp"]
ARITHMETIC = {
    "add": lambda a, b: a + b,
    "mul": lambda a, b: a * b,
    "div": lambda a, b: a / b,
    "fma": lambda a, b, c: a * b + c,
}
COUNT = 128


@functools.cache
def value_of(bits, kind):
    if kind not in FORMATS:
        return Fraction(bits - (bits >> 63 << 64 if kind == "s64" else 0))
    exponent_bits, mantissa_bits = FORMATS[kind]
    field, mantissa = divmod(bits % 2 ** (exponent_bits + mantissa_bits), 2**mantissa_bits)
    scale = max(field, 1) - (2 ** (exponent_bits - 1) - 1) - mantissa_bits
    sign = -1 if bits >> (exponent_bits + mantissa_bits) else 1
    return sign * (mantissa + (field > 0) * 2**mantissa_bits) * Fraction(2) ** scale


def rounded(value, kind, mode):
    """Finds the neighbours by bisection, since the bits of positive floats rise with them."""
    exponent_bits, mantissa_bits = FORMATS[kind]
    infinity, size = (2**exponent_bits - 1) << mantissa_bits, abs(value)
    below, above = 0, infinity
    while above - below > 1:
        middle = (below + above) // 2
        below, above = (middle, above) if value_of(middle, kind) <= size else (below, middle)
    under, over = size - value_of(below, kind), value_of(above, kind) - size
    if mode == "rn":
        goes_up = under > over or (under == over and below % 2 == 1)
    else:
        goes_up = under > 0 and mode == ("rm" if value < 0 else "rp")
    return (value < 0) << (exponent_bits + mantissa_bits) | (above if goes_up else below)


def operand(dice, kind):
    """Finite and not zero. Few mantissa bits make ties, and near exponents make cancellations."""
    sparse = sum({1 << dice.randrange(64) for _ in range(3)})
    bits = dice.choice([sparse, dice.getrandbits(64), 2**64 - sparse])
    if kind not in FORMATS:
        return bits
    exponent_bits, mantissa_bits = FORMATS[kind]
    bias = 2 ** (exponent_bits - 1) - 1
    field = dice.choice([0, 2 * bias, bias + dice.randint(-14, 14), dice.randint(0, 2 * bias)])
    magnitude = max(field << mantissa_bits | bits % 2**mantissa_bits, 1)
    return dice.getrandbits(1) << (exponent_bits + mantissa_bits) | magnitude


def width(kind):
    return sum(FORMATS[kind]) + 1 if kind in FORMATS else 64


def check(spelling, to, source, mode, formula):
    arity, dice = formula.__code__.co_argcount, random.Random(spelling)
    tuples = [[operand(dice, source) for _ in range(3)] for _ in range(COUNT)]
    loads = "".join(f"ld.b{width(source)} s{i}, [at+{8 * i}];" for i in range(arity))
    text = f"""{HEADER}.entry k(.param .u64 p) {{
        .reg .b64 at; .reg .b32 t; .reg .b{width(source)} s<3>; .reg .b{width(to)} d;
        ld.param.u64 at, [p]; mov.u32 t, %tid.x; mad.wide.u32 at, t, 32, at; {loads}
        {spelling} d, {", ".join(f"s{i}" for i in range(arity))}; st.b{width(to)} [at+24], d; }}"""
    words = [half for each in tuples for bits in [*each, 0] for half in divmod(bits, 2**32)[::-1]]
    status, report, words = run(text, COUNT, words)
    assert status == OK, report
    for i, each in enumerate(tuples):
        exact = formula(*(value_of(bits, source) for bits in each[:arity]))
        if exact != 0:  # instructions.def has the signs of zeros
            assert words[8 * i + 7] << 32 | words[8 * i + 6] == rounded(exact, to, mode), each


@pytest.mark.parametrize("mode", MODES)
@pytest.mark.parametrize("kind", ["f32", "f64"])
@pytest.mark.parametrize("name", ARITHMETIC)
def test_arithmetic(name, kind, mode):
    check(f"{name}.{mode}.{kind}", kind, kind, mode, ARITHMETIC[name])


@pytest.mark.parametrize("kind", ["f16", "bf16"])
@pytest.mark.parametrize("name", ["add", "mul", "fma"])
def test_arithmetic_on_halves(name, kind):
    check(f"{name}.rn.{kind}", kind, kind, "rn", ARITHMETIC[name])


@pytest.mark.parametrize("mode", MODES)
@pytest.mark.parametrize(
    ("to", "source"),
    [
        (to, source)
        for to in FORMATS
        for source in ("f32", "f64", "s64", "u64")
        if source[0] != "f" or width(to) < width(source)
    ],
)
def test_conversion(to, source, mode):
    check(f"cvt.{mode}.{to}.{source}", to, source, mode, lambda a: a)
