"""A table of finished text, and its form for a terminal."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Table:
    header: list[str]
    rows: list[list[str]]
    names: int = 1  # how many of the first columns hold names, which align left


def as_text(table: Table) -> str:
    lines = [table.header, *table.rows]
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]

    def pad(index: int, cell: str) -> str:
        return cell.ljust(widths[index]) if index < table.names else cell.rjust(widths[index])

    return "\n".join("  ".join(pad(*cell) for cell in enumerate(line)).rstrip() for line in lines)
