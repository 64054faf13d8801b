#!/usr/bin/env python3
"""Draw docs/speed.svg from the tables of docs/performance.md, so that the two cannot differ."""

from pathlib import Path

DOCS = Path(__file__).resolve().parents[1] / "docs"
PANELS = {"Production shots on a GPU": "Shots", "Plain scenes on a GPU": "Plain"}
WIDTH, ROW, LEFT, RIGHT = 640, 24, 150, 60


def speed_ups(page: str, heading: str) -> dict[str, float]:
    """The Speed-up column of the first table under a heading, by the rows' names."""
    section = page.split(f"## {heading}\n")[1]
    table = next(part for part in section.split("\n\n") if part.startswith("|"))
    names, _, *rows = (
        [cell.strip(" *") for cell in line.split("|")] for line in table.splitlines()
    )
    return {row[1]: float(row[names.index("Speed-up")]) for row in rows}


def text(x: float, row: int, words: str, style: str = "") -> str:
    return f'<text x="{x:.0f}" y="{row * ROW + 17}"{style}>{words}</text>'


def draw(page: str) -> str:
    panels = {title: speed_ups(page, heading) for heading, title in PANELS.items()}
    scale = (WIDTH - LEFT - RIGHT) / max(max(bars.values()) for bars in panels.values())
    parts = [text(8, 0, "Speed at equal noise on an H200; the grey part is Cycles' on an H100")]
    row = 1
    for title, bars in panels.items():
        parts.append(text(8, row, title, ' font-weight="bold"'))
        for name, value in bars.items():
            box = f'x="{LEFT}" y="{row * ROW + 3}" height="{ROW - 6}"'
            parts += [
                text(LEFT - 8, row, name, ' text-anchor="end"'),
                f'<rect {box} width="{value * scale:.0f}" fill="#d9622b"/>',
                f'<rect {box} width="{min(value, 1) * scale:.0f}" fill="#8a8f98"/>',
                text(LEFT + value * scale + 6, row, f"{value:.1f}x"),
            ]
            row += 1
        row += 1
    size = f'width="{WIDTH}" height="{(row - 1) * ROW + 8}"'
    head = (
        f'<svg xmlns="http://www.w3.org/2000/svg" {size} font-family="sans-serif" font-size="13">'
    )
    return "\n".join([head, f'<rect {size} fill="white"/>', *parts, "</svg>\n"])


if __name__ == "__main__":
    (DOCS / "speed.svg").write_text(draw((DOCS / "performance.md").read_text()))
