"""Arranges the driver's statistics as tables."""

from statistics import geometric_mean

from bench.cells import Cell, Table, ratio
from bench.gpu.figures import is_higher_better, main_figures
from bench.results import OURS, OURS_WITH_NAMES, GpuResult, GpuResults

NOTABLE = 1.05
MOST_SHADERS_NAMED = 4


def number(value: float) -> str:
    return f"{value:,}" if isinstance(value, int) else f"{value:,.2f}"


def quotient(ours: float, peer: float) -> float:
    """Zero counts as one, so that a first spill shows."""
    return (max(ours, 0) or 1) / (max(peer, 0) or 1)


def figures_of(results: GpuResults) -> list[str]:
    """The main ones; of a driver whose names are unknown, all."""
    names = dict.fromkeys(name for result in results.shaders for name in result.statistics.get(OURS, {}))
    return main_figures(names) or list(names)


def values_of(result: GpuResult, pipeline: str, figure: str) -> list[float]:
    """Ours and then the peer's, as far as they are known."""
    values = [result.statistics.get(name or "", {}).get(figure) for name in (pipeline, result.peer)]
    return [] if values[0] is None else [value for value in values if value is not None]


def summary_row(figure: str, pairs: list[list[float]]) -> list[Cell]:
    quotients = [quotient(*pair) for pair in pairs]
    return [
        f"{figure} (higher is better)" if is_higher_better(figure) else figure,
        str(len(pairs)),
        *(number(sum(values)) for values in zip(*pairs, strict=True)),
        ratio(geometric_mean(quotients)),
        f"{min(quotients):.2f}",
        f"{max(quotients):.2f}",
        str(sum(value < 1 / NOTABLE for value in quotients)),
        str(sum(value > NOTABLE for value in quotients)),
    ]


def summary_table(results: GpuResults, pipeline: str) -> Table:
    pairs = {
        figure: [values for result in results.shaders if len(values := values_of(result, pipeline, figure)) == 2]
        for figure in figures_of(results)
    }
    peers = " or ".join(sorted({str(result.peer) for result in results.shaders if result.peer in result.statistics}))
    header = ["Statistic", "Shaders", "Our sum", "Peer's sum", "Geometric mean", "Lowest", "Highest"]
    return Table(
        f"Machine code of {pipeline}",
        f"Ours / that of {peers}, on {results.device}; lower is better. In a ratio, zero counts as one.",
        [*header, "5% lower", "5% higher"],
        [summary_row(figure, values) for figure, values in pairs.items() if values],
    )


def shader_row(result: GpuResult, figures: list[str]) -> list[Cell]:
    first = values_of(result, OURS, figures[0])
    return [
        result.name,
        result.peer if result.peer in result.statistics else "none",
        ratio(quotient(*first)) if len(first) == 2 else "",
        *(" / ".join(map(number, values_of(result, OURS, figure))) for figure in figures),
    ]


def shader_table(results: GpuResults) -> Table:
    measured = [result for result in results.shaders if OURS in result.statistics]
    figures = [name for name in figures_of(results) if any(any(values_of(each, OURS, name)) for each in measured)]
    return Table(
        "Machine code by shader",
        f"{OURS} / the peer. A statistic that is zero throughout is left out; results.json has all.",
        ["Shader", "Peer", *(f"{name}, ratio" for name in figures[:1]), *figures],
        [shader_row(result, figures) for result in measured if figures],
        text_columns=(0, 1),
    )


def gap_table(results: GpuResults) -> Table:
    names: dict[str, list[str]] = {}
    for result in results.shaders:
        for pipeline, reason in result.not_measured.items():
            label = f"{result.name} ({pipeline})" if result.statistics else result.name
            if label not in names.setdefault(reason, []):
                names[reason].append(label)
    return Table(
        "Machine code not measured",
        "results.json has the reason for each module.",
        ["Not measured, because", "Count", "Shaders"],
        [
            [reason, str(len(each)), ", ".join(each[:MOST_SHADERS_NAMED]) + ", ..." * (len(each) > MOST_SHADERS_NAMED)]
            for reason, each in names.items()
        ],
        text_columns=(0, 2),
    )


def gpu_tables(results: GpuResults) -> list[Table]:
    summaries = [summary_table(results, pipeline) for pipeline in (OURS, OURS_WITH_NAMES)]
    return [*summaries, shader_table(results), gap_table(results)]
