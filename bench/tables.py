"""Arranges the results as tables."""

from collections.abc import Callable
from statistics import geometric_mean, median

from bench.cells import Bar, Cell, Table, megabytes, milliseconds, ratio, times
from bench.gpu.tables import gpu_tables
from bench.results import OURS, OURS_WITH_NAMES, Cost, Module, Results, ShaderResult, Size, is_ours


def modules_beside(results: Results, ours: str) -> dict[str, list[tuple[Module, Module]]]:
    """For each pipeline, our module and its own of the shaders that both compile."""
    pairs: dict[str, list[tuple[Module, Module]]] = {}
    for shader in results.shaders:
        for name, module in shader.modules.items() if ours in shader.modules else ():
            pairs.setdefault(name, []).append((shader.modules[ours], module))
    return pairs


def size_row(name: str, pairs: list[tuple[Size, Size]]) -> list[Cell]:
    our_total, peer_total = (sum(size.raw for size in sizes) for sizes in zip(*pairs, strict=True))
    return [
        name,
        str(len(pairs)),
        f"{our_total:,}",
        f"{peer_total:,}",
        ratio(our_total / peer_total),
        ratio(geometric_mean(ours.raw / peer.raw for ours, peer in pairs)),
        f"{geometric_mean(ours.deflated / peer.deflated for ours, peer in pairs):.3f}",
        str(sum(ours.raw > peer.raw for ours, peer in pairs)),
    ]


def size_table(results: Results, title: str, ours: str, size_of: Callable[[Module], Size | None]) -> Table:
    pairs: dict[str, list[tuple[Size, Size]]] = {}
    for shader in results.shaders:
        sizes = {name: size for name, module in shader.modules.items() if (size := size_of(module))}
        peers = {name: size for name, size in sizes.items() if not is_ours(name)}
        if peers and ours in sizes:
            for name, size in {"the best for each shader": min(peers.values()), **peers}.items():
                pairs.setdefault(name, []).append((sizes[ours], size))
    return Table(
        title,
        f"{ours} / the peer, on the shaders that both compile; lower is better.",
        ["Peer", "Shaders", "Our bytes", "Peer's bytes", "In total", "Geometric mean", "Deflated", "Ours larger"],
        [size_row(name, sizes) for name, sizes in pairs.items()],
    )


def stripped_size_table(results: Results) -> Table:
    return size_table(results, "Size, both stripped", OURS, lambda module: module.stripped)


def named_size_table(results: Results) -> Table:
    return size_table(results, "Size, both with names", OURS_WITH_NAMES, lambda module: module.named)


def speed_row(name: str, pairs: list[tuple[Module, Module]]) -> list[Cell]:
    ours, others = ([module.cost for module in modules] for modules in zip(*pairs, strict=True))
    return [
        name,
        str(len(pairs)),
        times(geometric_mean(other.cost.seconds / own.cost.seconds for own, other in pairs), is_ours(name)),
        f"{sum(cost.seconds for cost in others) / sum(cost.seconds for cost in ours):.1f}x",
        milliseconds(median(cost.seconds for cost in others)),
        megabytes(median(cost.peak_kilobytes for cost in others)),
        megabytes(max(cost.peak_kilobytes for cost in others)),
    ]


def speed_table(results: Results) -> Table:
    return Table(
        "Speed",
        f"How many times as long as {OURS} a pipeline takes, on the shaders that both compile.",
        ["Pipeline", "Shaders", "Geometric mean", "In total", "Median time", "Median memory", "Most memory"],
        [speed_row(name, pairs) for name, pairs in modules_beside(results, OURS).items()],
    )


def shader_row(shader: ShaderResult) -> list[Cell]:
    if OURS not in shader.modules:
        return [shader.name, shader.stage, "failed", "", "", "", "", ""]
    ours = shader.modules[OURS]
    row: list[Cell] = [shader.name, shader.stage, f"{ours.stripped.raw:,}", f"{ours.stripped.deflated:,}"]
    row += [milliseconds(ours.cost.seconds), megabytes(ours.cost.peak_kilobytes)]
    if shader.best_peer is None:
        return [*row, "none", ""]
    peer = shader.modules[shader.best_peer].stripped
    return [*row, f"{peer.raw:,}", ratio(ours.stripped.raw / peer.raw)]


def shader_table(results: Results) -> Table:
    sizes = [shader.modules[OURS].stripped for shader in results.shaders if OURS in shader.modules]
    total: list[Cell] = ["total", "", f"{sum(size.raw for size in sizes):,}"]
    total += [f"{sum(size.deflated for size in sizes):,}", "", "", "", ""]
    return Table(
        "Shaders",
        f"{OURS} beside the smallest valid module of any peer, both stripped.",
        ["Shader", "Stage", "Bytes", "Deflated", "Time", "Memory", "Best peer", "Size / best peer"],
        [*map(shader_row, results.shaders), total],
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


def shipped_table(results: Results) -> Table:
    return Table(
        "Shipped bytes",
        "Each pipeline's modules together, each different one once. A peer's are stripped.",
        ["Pipeline", "Modules", "As files", "One xz stream", "One pack"],
        [
            [
                result.pipeline,
                f"{result.modules:,}",
                f"{result.loose:,}",
                f"{result.archived:,}",
                Bar(result.packed, f"{result.packed:,}"),
            ]
            for result in results.shipped
        ],
    )


def tables_of(results: Results) -> list[Table]:
    sizes = [stripped_size_table, named_size_table, shipped_table, speed_table, shader_table]
    others = [pass_table, driver_table, phase_table, growth_table, batch_table]
    tables = [make(results) for make in sizes]
    tables += gpu_tables(results.gpu) if results.gpu else []
    tables += [make(results) for make in others]
    return [table for table in tables if table.rows]
