"""Shows the tables as one HTML page with bar charts, which needs no script and no other file."""

from html import escape

from bench.cells import Bar, Cell, Table
from bench.results import Results

STYLE = """
:root { color-scheme: light dark; --ours: #2f7ed8; --peer: #9aa3ad; --rule: #8884; }
body { font: 15px/1.45 system-ui, sans-serif; max-width: 88rem; margin: 2rem auto; padding: 0 1rem; }
h2 { margin: 2.2rem 0 0; }
p { margin: .3rem 0 .8rem; opacity: .75; }
section { overflow-x: auto; }
table { border-collapse: collapse; font-variant-numeric: tabular-nums; }
th, td { padding: .2rem .6rem; border-bottom: 1px solid var(--rule); text-align: right; white-space: nowrap; }
th { white-space: normal; vertical-align: bottom; }
.text, .chart { text-align: left; }
.chart span { display: inline-block; width: 3.8rem; margin-right: .5rem; text-align: right; }
.chart svg { width: 8rem; height: .8rem; fill: var(--ours); overflow: visible; }
.chart .peer { fill: var(--peer); }
.chart line { stroke: currentColor; }
"""


def cell_as_html(cell: Cell, longest: float, style: str) -> str:
    if not isinstance(cell, Bar):
        return f'<td class="{style}">{escape(cell)}</td>'
    width = max(cell.value, 0) / longest if longest > 0 else 0
    bar = f'<rect class="{"ours" if cell.is_ours else "peer"}" width="{width:.1%}" height="100%"/>'
    if cell.parity:
        place = f"{cell.parity / longest:.1%}"
        bar += f'<line x1="{place}" x2="{place}" y1="-25%" y2="125%"/>'
    return f'<td class="chart"><span>{escape(cell.text)}</span><svg aria-hidden="true">{bar}</svg></td>'


def table_as_html(table: Table) -> str:
    bars = [[cell for cell in column if isinstance(cell, Bar)] for column in zip(*table.rows, strict=True)]
    longest = [max((max(bar.value, bar.parity or 0) for bar in column), default=0) for column in bars]
    styles = [
        "chart" if column else "text" if index in table.text_columns else "number" for index, column in enumerate(bars)
    ]
    header = "".join(
        f'<th class="{style}">{escape(title)}</th>' for title, style in zip(table.header, styles, strict=True)
    )
    rows = "".join(f"<tr>{''.join(map(cell_as_html, row, longest, styles))}</tr>\n" for row in table.rows)
    heading = f"<h2>{escape(table.title)}</h2><p>{escape(table.explanation)}</p>"
    return f"{heading}<section><table><tr>{header}</tr>\n{rows}</table></section>\n"


def page_of(results: Results, tables: list[Table]) -> str:
    setting = "; ".join([results.machine, *results.tools.values()])
    return (
        '<!doctype html>\n<html lang="en"><meta charset="utf-8"><meta name="viewport" content="width=device-width">\n'
        f"<title>hlslc benchmark</title><style>{STYLE}</style>\n<h1>hlslc benchmark</h1><p>{escape(setting)}</p>\n"
        "<p>A line across a bar marks a ratio of 1.</p>\n"
        f"{''.join(map(table_as_html, tables))}</html>\n"
    )
