"""Draws a chart from the TSV file that `skfft bench --tsv` writes. Needs Matplotlib."""

import argparse
import csv
import math
from pathlib import Path

import matplotlib.pyplot as plt
from matplotlib.axes import Axes
from matplotlib.ticker import NullFormatter, StrMethodFormatter

Row = dict[str, str]

LIBRARIES = {
    "cufft_us": ("cuFFT", "tab:orange"),
    "fftw_us": ("FFTW", "tab:orange"),
    "mkl_us": ("MKL", "tab:gray"),
    "skipper_us": ("Skipper", "tab:blue"),
}


def read_classes(path: Path) -> dict[str, list[Row]]:
    """The rows of each class. Of a row that was run twice, the later result counts."""
    with path.open(newline="", encoding="utf-8-sig") as file:
        table = csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE)
        rows = {row["row"]: row for row in table if row.get("status") == "ok" and row["choice"] == "0"}
    classes: dict[str, list[Row]] = {}
    for row in rows.values():
        classes.setdefault(row["class"], []).append(row)
    return classes


def draw_times(axes: Axes, rows: list[Row], places: list[float], size: float) -> None:
    for column, (name, colour) in LIBRARIES.items():
        points = [
            (place, float(row[column]) / float(row["floor_us"]))
            for place, row in zip(places, rows, strict=True)
            if row[column] != "-"
        ]
        if points:
            axes.scatter([x for x, _ in points], [y for _, y in points], size, colour, label=name)
    axes.set_yscale("log", base=2)
    axes.yaxis.set_major_formatter(StrMethodFormatter("{x:g}"))
    axes.yaxis.set_minor_formatter(NullFormatter())
    axes.set_ylabel("time / floor (lower is better)")
    axes.grid(axis="y", alpha=0.3)
    axes.legend()


def plot_by_class(classes: dict[str, list[Row]]) -> None:
    _, axes = plt.subplots(figsize=(10, 4), layout="constrained")
    rows = [row for members in classes.values() for row in members]
    places = [
        column + 0.8 * (i + 0.5) / len(members) - 0.4
        for column, members in enumerate(classes.values())
        for i in range(len(members))
    ]
    draw_times(axes, rows, places, size=14)
    axes.set_xticks(range(len(classes)), list(classes))
    for column in range(1, len(classes)):
        axes.axvline(column - 0.5, color="lightgray", linewidth=0.5)


def length(row: Row) -> float:
    return math.prod(int(n) for n in row["problem"].split()[1].split("x"))


def plot_by_length(classes: dict[str, list[Row]]) -> None:
    size = (10, 3.2 * len(classes))
    _, panels = plt.subplots(len(classes), figsize=size, layout="constrained", squeeze=False)
    for axes, rows in zip(panels[:, 0], classes.values(), strict=True):
        draw_times(axes, rows, [length(row) for row in rows], size=5)
        kinds = sorted({row["problem"].split()[0].upper() for row in rows})
        axes.set(xscale="log", xlabel="length", title=", ".join(kinds))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tsv", type=Path)
    parser.add_argument("chart", type=Path, help="a .png or .svg file to write")
    parser.add_argument("--by-length", action="store_true", help="for a sweep of lengths")
    arguments = parser.parse_args()
    try:
        classes = read_classes(arguments.tsv)
        if not classes:
            parser.error(f"{arguments.tsv} has no measured rows")
        (plot_by_length if arguments.by_length else plot_by_class)(classes)
        plt.savefig(arguments.chart, dpi=110)
    except (OSError, ValueError) as error:
        parser.error(str(error))


if __name__ == "__main__":
    main()
