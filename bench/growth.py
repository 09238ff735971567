"""How time and memory grow: generated shaders of one size and of ten times that size."""

import random
from collections.abc import Callable

from bench.harness import Harness, fastest_of, progress
from bench.results import Cost, GrowthResult


def compute_shader(declarations: list[str], body: list[str]) -> str:
    start = ["[numthreads(64, 1, 1)] void main(uint id : SV_DispatchThreadID) {", "float4 x = data[id];"]
    return "\n".join(["RWStructuredBuffer<float4> data;", *declarations, *start, *body, "data[id] = x; }", ""])


def unlike_work(index: int) -> str:
    """Code on `x` that seldom recurs. What does is outlined, and then neither later passes nor the validator see it."""
    chance = random.Random(index)
    term = f"data[{index}]"
    for _ in range(3):
        function = chance.choice(["sin", "cos", "exp2", "log2", "sqrt", "rsqrt", "frac", "floor", "ceil", "tan"])
        term = f"{function}(x {chance.choice('+-*/')} {term})"
    return f"x = {term};"


def statements(count: int) -> str:
    return compute_shader([], [f"x = sin(x.yzwx) * {i}.5 + data[{i}];" for i in range(count)])


def branches(count: int) -> str:
    return compute_shader([], [f"if (x.x > {i}) data[{i}] = x; else x = cos(x.wxyz);" for i in range(count)])


def functions(count: int) -> str:
    declarations = [f"float4 f{i}(float4 v) {{ return normalize(v * {i}.5 + data[{i}]); }}" for i in range(count)]
    return compute_shader(declarations, [f"x = f{i}(x) + f{i}(x.wzyx);" for i in range(count)])


def unlike_branches(count: int) -> str:
    return compute_shader([], [f"if (x.x > {i}) {{ {unlike_work(i)} data[{i}] = x; }}" for i in range(count)])


def unlike_loops(count: int) -> str:
    return compute_shader([], [f"while (x.x < {i}) {{ {unlike_work(i)} }}" for i in range(count)])


def unlike_functions(count: int) -> str:
    declarations = [
        f"float4 f{i}(float4 x) {{ if (x.x > {i}) {{ {unlike_work(i)} }} {unlike_work(count + i)} return x; }}"
        for i in range(count)
    ]
    return compute_shader(declarations, [f"x = f{i}(x) + f{i}(x.wzyx);" for i in range(count)])


def switch_cases(count: int) -> str:
    return compute_shader([], ["switch (id) {", *(f"case {i}: {unlike_work(i)} break;" for i in range(count)), "}"])


def resources(count: int) -> str:
    return compute_shader([f"Texture2D t{i};" for i in range(count)], [f"x += t{i}[id.xx];" for i in range(count)])


def template_instances(count: int) -> str:
    template = "template <int N> float4 f(float4 v) { return v.yzwx * N + data[N]; }"
    return compute_shader([template], [f"x = f<{i}>(x);" for i in range(count)])


def local_variables(count: int) -> str:
    definitions = [f"float4 v{i} = data[id + {i}] * x;" for i in range(count)]
    return compute_shader([], definitions + [f"x = max(x.yzwx, v{i});" for i in range(count)])


def macros(count: int) -> str:
    definitions = [f"#define M{i}(a, b) ((a) * {i}.5 + (b))" for i in range(count)]
    return compute_shader(definitions, [f"x = M{i}(x.yzwx, M{i // 2}(x, data[{i}]));" for i in range(count)])


def struct_members(count: int) -> str:
    declarations = ["struct Wide {", *(f"float4 m{i};" for i in range(count)), "};", "StructuredBuffer<Wide> wide;"]
    return compute_shader(declarations, ["Wide w = wide[id];", *(f"x = x * x + w.m{i};" for i in range(count))])


def call_depth(count: int) -> str:
    def link(depth: int) -> str:
        work = " ".join(f"v = v.yzwx * {i}.5 + data[{i}];" for i in range(10 * depth, 10 * depth + 10))
        return f"float4 f{depth + 1}(float4 v) {{ {work} return f{depth}(v) * v; }}"

    return compute_shader(["float4 f0(float4 v) { return v; }", *map(link, range(count))], [f"x = f{count}(x);"])


# The counts give modules about as large as those of the largest real shaders. Ten times as many must stay within the
# limits of 16,383 members and 1,024 nested calls.
GENERATORS: dict[str, tuple[Callable[[int], str], int]] = {
    "statements": (statements, 1400),
    "branches": (branches, 1000),
    "functions": (functions, 1000),
    "unlike branches": (unlike_branches, 400),
    "unlike loops": (unlike_loops, 200),
    "unlike functions": (unlike_functions, 400),
    "switch cases": (switch_cases, 1000),
    "resources": (resources, 1000),
    "template instances": (template_instances, 1000),
    "locals": (local_variables, 1500),
    "macros": (macros, 1200),
    "struct members": (struct_members, 1500),
    "call depth": (call_depth, 100),
}


def cost_of(harness: Harness, source: str, flags: list[str]) -> Cost:
    (harness.scratch / "generated.hlsl").write_text(source)
    command = ["-T", "cs_6_0", "-Os", *flags, "generated.hlsl", "-Fo", "generated.spv"]
    return harness.measure([harness.hlslc, *command], harness.scratch, runs=1)


def measure_growth(harness: Harness) -> list[GrowthResult]:
    results = []
    for kind, (generate, count) in progress("Growing shaders", list(GENERATORS.items())):
        sources = [generate(count), generate(10 * count)]
        rounds = [
            [cost_of(harness, source, flags) for flags in ([], ["-Vd"]) for source in sources]
            for _ in range(harness.runs)
        ]
        results.append(GrowthResult(kind, count, *fastest_of(rounds)))
    return results
