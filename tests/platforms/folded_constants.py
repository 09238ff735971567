"""Prints a shader whose constants show every bit of what a host could compute or parse in its own way."""

import math
import random
from collections.abc import Iterator
from decimal import Decimal, getcontext

FUNCTIONS = [
    "sin",
    "cos",
    "tan",
    "asin",
    "acos",
    "atan",
    "sinh",
    "cosh",
    "tanh",
    "exp",
    "exp2",
    "log",
    "log2",
    "log10",
    "sqrt",
    "rsqrt",
    "round",
    "frac",
]
BINARY_FUNCTIONS = ["atan2", "pow", "fmod", "ldexp", "min", "max"]


def literals(chance: random.Random) -> Iterator[str]:
    """Halfway between two doubles, and a digit to either side."""
    getcontext().prec = 1200
    for exponent in [-1074, -1060, -1022, -300, -20, 0, 1, 60, 300, 1023]:
        low = math.ldexp(1 + chance.random(), exponent)
        middle = (Decimal(low) + Decimal(math.nextafter(low, math.inf))) / 2
        for nudge in [0, 1, -1]:
            yield f"{middle * (1 + nudge * Decimal('1e-60')):.70e}L"
        yield f"{middle:e}L"
        yield f"{low.hex().replace('p', '80000001p')}L"


def expressions(chance: random.Random) -> Iterator[str]:
    """The checker folds those of literals, in 64 bits, and the optimizer those that come through same()."""
    yield from ["0.0 / 0.0", "1.#INF - 1.#INF", "1.0 % 0.0", "min(0.0, -0.0)", "max(-0.0, 0.0)", "'\\xE9'"]
    yield from ["sin(3.141592653589793)", "cos(1e22)", "sqrt(0.9999999999999999)", "sqrt(3.9999999999999996)"]
    for _ in range(20):
        x, y = chance.random(), chance.uniform(1, 9)
        yield from (f"{name}({x!r})" for name in FUNCTIONS)
        yield from (f"{name}((float)same({x!r}))" for name in FUNCTIONS)
        yield from (f"{name}({y!r}, {x!r})" for name in BINARY_FUNCTIONS)
        yield f"fma(same({x!r}), same({y!r}), same({-x * y!r}))"
        yield f"lerp({x!r}, {y!r}, {x!r})"
        yield f"refract(float2(same({x!r}), 0.5), float2(0.6, 0.8), {x!r}).x"


def main() -> None:
    chance = random.Random(1)
    print("RWStructuredBuffer<double> results;\ndouble same(double x) { return x; }")
    print("[numthreads(1, 1, 1)] void main() {")
    for index, value in enumerate([*literals(chance), *expressions(chance)]):
        print(f"    results[{index}] = {value};")
    print("}")


if __name__ == "__main__":
    main()
