"""Shows the tables as one HTML page with bar charts, which needs no script and no other file."""

from html import escape

from bench.results import Results
from bench.tables import Bar, Cell, Table

STYLE = """
:root { color-scheme: light dark; --ours: #2f7ed8; --peer: #9aa3ad; --rule: #8884; }
body { font: 15px/1.45 system-ui, sans-serif; max-width: 78rem; margin: 2rem auto; padding: 0 1rem; }
h2 { margin: 2.2rem 0 0; }
p { margin: .3rem 0 .8rem; opacity: .75; }
section { overflow-x: auto; }
table { border-collapse: collapse; font-variant-numeric: tabular-nums; }
th, td { padding: .2rem .6rem; border-bottom: 1px solid var(--rule); text-align: right; white-space: nowrap; }
th { white-space: normal; vertical-align: bottom; }
th:first-child, td:first-child, .chart { text-align: left; }
.chart span { display: inline-block; width: 3.8rem; margin-right: .5rem; text-align: right; }
.chart svg { width: 8rem; height: .8rem; fill: var(--ours); }
.chart .peer { fill: var(--peer); }
"""


def cell_as_html(cell: Cell, longest: float) -> str:
    if not isinstance(cell, Bar):
        return f"<td>{escape(cell)}</td>"
    width = max(cell.value, 0) / longest if longest > 0 else 0
    bar = f'<rect class="{"ours" if cell.is_ours else "peer"}" width="{width:.1%}" height="100%"/>'
    return f'<td class="chart"><span>{escape(cell.text)}</span><svg aria-hidden="true">{bar}</svg></td>'


def table_as_html(table: Table) -> str:
    bars = [[cell.value for cell in column if isinstance(cell, Bar)] for column in zip(*table.rows, strict=True)]
    longest = [max(values, default=0) for values in bars]
    header = "".join(
        f'<th class="{"chart" if values else "text"}">{escape(title)}</th>'
        for title, values in zip(table.header, bars, strict=True)
    )
    rows = "".join(f"<tr>{''.join(map(cell_as_html, row, longest))}</tr>\n" for row in table.rows)
    heading = f"<h2>{escape(table.title)}</h2><p>{escape(table.explanation)}</p>"
    return f"{heading}<section><table><tr>{header}</tr>\n{rows}</table></section>\n"


def page_of(results: Results, tables: list[Table]) -> str:
    setting = "; ".join([results.machine, *results.tools.values()])
    return (
        '<!doctype html>\n<html lang="en"><meta charset="utf-8"><meta name="viewport" content="width=device-width">\n'
        f"<title>hlslc benchmark</title><style>{STYLE}</style>\n<h1>hlslc benchmark</h1><p>{escape(setting)}</p>\n"
        f"{''.join(map(table_as_html, tables))}</html>\n"
    )
