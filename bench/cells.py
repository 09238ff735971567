"""A table and its cells, which the terminal and the page both show."""

from dataclasses import dataclass
from operator import call


@dataclass(frozen=True)
class Bar:
    """A cell that the page draws to scale with the others of its column."""

    value: float
    text: str
    is_ours: bool = True
    parity: float | None = None  # where the page marks that ours equals the peer's

    def __str__(self) -> str:
        return self.text


Cell = str | Bar


@dataclass(frozen=True)
class Table:
    title: str
    explanation: str
    header: list[str]
    rows: list[list[Cell]]
    text_columns: tuple[int, ...] = (0,)  # flush left


def milliseconds(seconds: float) -> str:
    return f"{seconds * 1e3:,.2f} ms"


def megabytes(kilobytes: float) -> str:
    return f"{kilobytes / 1024:,.1f} MB"


def ratio(value: float) -> Bar:
    return Bar(value, f"{value:.3f}", parity=1)


def times(value: float, is_ours: bool = True) -> Bar:
    return Bar(value, f"{value:.1f}x", is_ours)


def table_as_text(table: Table) -> str:
    rows = [table.header, *([str(cell) for cell in row] for row in table.rows)]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    pads = [str.ljust if column in table.text_columns else str.rjust for column in range(len(widths))]
    lines = ["  ".join(map(call, pads, row, widths)).rstrip() for row in rows]
    return "\n".join([f"{table.title}. {table.explanation}", "", *lines, ""])
