"""Arranges the results as tables, which the terminal and the page both show."""

from dataclasses import dataclass
from statistics import geometric_mean, median

from bench.results import OURS, Cost, Module, Results, ShaderResult


@dataclass(frozen=True)
class Bar:
    """A cell that the page draws to scale with the others of its column."""

    value: float
    text: str
    is_ours: bool = True

    def __str__(self) -> str:
        return self.text


Cell = str | Bar


@dataclass(frozen=True)
class Table:
    title: str
    explanation: str
    header: list[str]
    rows: list[list[Cell]]


def milliseconds(seconds: float) -> str:
    return f"{seconds * 1e3:,.2f} ms"


def megabytes(kilobytes: float) -> str:
    return f"{kilobytes / 1024:,.1f} MB"


def ratio(value: float, is_ours: bool = True) -> Bar:
    return Bar(value, f"{value:.3f}", is_ours)


def times(value: float, is_ours: bool = True) -> Bar:
    return Bar(value, f"{value:.1f}x", is_ours)


def pipeline_row(name: str, pairs: list[tuple[Module, Module]]) -> list[Cell]:
    """Each pair holds the pipeline's module and ours, of one shader."""
    is_ours = name.startswith("hlslc")
    return [
        name,
        str(len(pairs)),
        ratio(geometric_mean(other.size / ours.size for other, ours in pairs), is_ours),
        f"{sum(other.size for other, _ in pairs) / sum(ours.size for _, ours in pairs):.3f}",
        f"{geometric_mean(other.deflated / ours.deflated for other, ours in pairs):.3f}",
        times(geometric_mean(other.cost.seconds / ours.cost.seconds for other, ours in pairs), is_ours),
        milliseconds(median(other.cost.seconds for other, _ in pairs)),
        megabytes(median(other.cost.peak_kilobytes for other, _ in pairs)),
        megabytes(max(other.cost.peak_kilobytes for other, _ in pairs)),
    ]


def pipeline_table(results: Results) -> Table:
    pairs: dict[str, list[tuple[Module, Module]]] = {}
    for shader in results.shaders:
        for name, module in shader.modules.items() if OURS in shader.modules else ():
            pairs.setdefault(name, []).append((module, shader.modules[OURS]))
    return Table(
        "Compilers",
        f"Relative to {OURS} on the shaders that both compile; lower is better. The peers' modules are stripped.",
        ["Pipeline", "Shaders", "Size", "In total", "Deflated", "Time", "Median time", "Median memory", "Most memory"],
        [pipeline_row(name, modules) for name, modules in pairs.items()],
    )


def shader_row(shader: ShaderResult) -> list[Cell]:
    if OURS not in shader.modules:
        return [shader.name, shader.stage, "failed", "", "", "", "", ""]
    ours = shader.modules[OURS]
    row: list[Cell] = [shader.name, shader.stage, f"{ours.size:,}", f"{ours.deflated:,}"]
    row += [milliseconds(ours.cost.seconds), megabytes(ours.cost.peak_kilobytes)]
    if shader.best_peer is None:
        return [*row, "none", ""]
    peer = shader.modules[shader.best_peer]
    return [*row, f"{peer.size:,}", ratio(ours.size / peer.size)]


def shader_table(results: Results) -> Table:
    rows = [shader_row(shader) for shader in results.shaders]
    if ratios := [row[-1].value for row in rows if isinstance(row[-1], Bar)]:
        rows.append(["geometric mean", *[""] * 6, ratio(geometric_mean(ratios))])
    return Table(
        "Shaders",
        f"{OURS} beside the smallest valid module of any peer.",
        ["Shader", "Stage", "Bytes", "Deflated", "Time", "Memory", "Best peer", "Size / best peer"],
        rows,
    )


def pass_table(results: Results) -> Table:
    return Table(
        "Passes",
        "How much the modules grow when one pass is left out.",
        ["Pass", "Growth", "Bytes", "Shaders that fail"],
        [
            [
                worth.name,
                Bar(worth.size_ratio - 1, f"{worth.size_ratio - 1:+.1%}"),
                f"{worth.added_bytes:+,}",
                str(worth.failures),
            ]
            for worth in results.passes
        ],
    )


def driver_table(results: Results) -> Table:
    rows: list[list[Cell]] = []
    creations = [result.ours.pipeline_seconds / result.peer.pipeline_seconds for result in results.driver]
    runs = [result.ours.run_seconds / result.peer.run_seconds for result in results.driver]
    for result, creation, run in zip(results.driver, creations, runs, strict=True):
        ours = result.ours
        rows.append(
            [
                result.name,
                milliseconds(ours.pipeline_seconds),
                ratio(creation),
                milliseconds(ours.run_seconds),
                ratio(run),
            ]
        )
    if rows:
        rows.append(["geometric mean", "", ratio(geometric_mean(creations)), "", ratio(geometric_mean(runs))])
    return Table(
        "On lavapipe",
        "Our module beside the best peer's; lower is better.",
        ["Shader", "Pipeline creation", "Creation / peer", "Run", "Run / peer"],
        rows,
    )


def phase_table(results: Results) -> Table:
    starts = [0.0, *(phase.mean_seconds for phase in results.phases)]
    return Table(
        "Phases",
        "The time from the start of the process to the end of each phase, and the phase's own part of the mean.",
        ["Phase", "Geometric mean", "Mean", "Its own"],
        [
            [
                phase.name,
                milliseconds(phase.geometric_mean_seconds),
                milliseconds(phase.mean_seconds),
                Bar(phase.mean_seconds - start, milliseconds(phase.mean_seconds - start)),
            ]
            for phase, start in zip(results.phases, starts, strict=False)
        ],
    )


def growth_cells(small: Cost, tenfold: Cost) -> list[Cell]:
    return [times(tenfold.seconds / small.seconds), times(tenfold.peak_kilobytes / small.peak_kilobytes)]


def growth_table(results: Results) -> Table:
    return Table(
        "Growth",
        "What ten times the input costs, with and without validation.",
        ["Grows in", "Count", "Time at that count", "Time", "Memory", "Time, -Vd", "Memory, -Vd"],
        [
            [
                result.kind,
                f"{result.count:,}",
                milliseconds(result.small.seconds),
                *growth_cells(result.small, result.tenfold),
                *growth_cells(result.small_unvalidated, result.tenfold_unvalidated),
            ]
            for result in results.growth
        ],
    )


def batch_table(results: Results) -> Table:
    return Table(
        "Batches",
        "Repeated shaders give identical modules, which are validated once; those rows are there for their memory.",
        ["How", "Jobs", "Time", "Jobs a second", "Memory"],
        [
            [
                result.name,
                f"{result.jobs:,}",
                milliseconds(result.cost.seconds),
                Bar(result.jobs / result.cost.seconds, f"{result.jobs / result.cost.seconds:,.0f}"),
                megabytes(result.cost.peak_kilobytes),
            ]
            for result in results.batch
        ],
    )


def tables_of(results: Results) -> list[Table]:
    makers = [pipeline_table, shader_table, pass_table, driver_table, phase_table, growth_table, batch_table]
    return [table for make in makers if (table := make(results)).rows]


def table_as_text(table: Table) -> str:
    rows = [table.header, *([str(cell) for cell in row] for row in table.rows)]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    lines = ["  ".join([row[0].ljust(widths[0]), *map(str.rjust, row[1:], widths[1:])]).rstrip() for row in rows]
    return "\n".join([f"{table.title}. {table.explanation}", "", *lines, ""])
