"""Plots every case's speed against the peers', one panel for each suite."""

from __future__ import annotations

import sys
from pathlib import Path

import matplotlib as mpl
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from results import Result, argument_parser, load

OWN_COLOUR = "#0b4f9e"
PEER_STYLES = {
    "cuTENSOR": ("#009e73", "s"),
    "LibreTT": ("#cc79a7", "D"),
    "HPTT": ("#009e73", "s"),
    "PyTorch": ("#d55e00", "^"),
    "JAX": ("#e69f00", "v"),
    "NumPy": ("#cc79a7", "D"),
}
USUAL_TOP = 1.12
OWN_SCALE_FROM = 1.3  # a suite that passes this would flatten the others, so it goes last
LEAST_PANEL_WIDTH = 14  # in cases


def top_speed(results: list[Result]) -> float:
    return max(speed for result in results for speed in (result.speed, *result.peers.values()))


def draw_suite(panel: Axes, name: str, results: list[Result], top: float) -> None:
    results = sorted(results, key=lambda result: -result.speed)
    panel.axhline(1, color="0.35", linewidth=0.8, linestyle="--")
    speeds = [result.speed for result in results]
    panel.plot(speeds, "o", color=OWN_COLOUR, markersize=4, label="librett", zorder=3)
    for peer, (colour, marker) in PEER_STYLES.items():
        if any(peer in result.peers for result in results):
            speeds = [result.peers.get(peer, float("nan")) for result in results]
            panel.plot(speeds, marker, color=colour, markersize=3, alpha=0.75, label=peer)
    panel.set(xlabel=name, xticks=[], xlim=(-1, len(results)), ylim=(0, top))
    panel.grid(axis="y", color="0.92")
    panel.tick_params(length=0)
    panel.spines[:].set_color("0.8")


def draw(suites: dict[str, list[Result]], title: str) -> Figure:
    tops = {name: top_speed(results) for name, results in suites.items()}
    shared_top = max([USUAL_TOP, *(1.02 * top for top in tops.values() if top < OWN_SCALE_FROM)])
    names = sorted(suites, key=lambda name: tops[name] >= OWN_SCALE_FROM)
    figure = Figure(figsize=(11, 4.2), layout="constrained")
    widths = [max(LEAST_PANEL_WIDTH, len(suites[name])) for name in names]
    panels = figure.subplots(1, len(names), width_ratios=widths, squeeze=False)[0]
    legend: dict[str, Artist] = {}
    for name, panel in zip(names, panels, strict=True):
        own_scale = tops[name] >= OWN_SCALE_FROM
        draw_suite(panel, name, suites[name], 1.05 * tops[name] if own_scale else shared_top)
        panel.tick_params(labelleft=panel is panels[0] or own_scale)
        handles, labels = panel.get_legend_handles_labels()
        legend.update(zip(labels, handles, strict=True))
    panels[0].set_ylabel("fraction of copy speed")
    figure.suptitle(title, x=0.01, ha="left")
    figure.legend(
        handles=legend.values(),
        loc="outside lower center",
        ncols=len(legend),
        frameon=False,
        markerscale=1.8,
    )
    return figure


def main() -> None:
    parser = argument_parser(__doc__)
    parser.add_argument("--output", type=Path, required=True, help="a .svg, .png or .pdf file")
    parser.add_argument("--title", default="Transpose speed, case by case")
    options = parser.parse_args()
    suites = load(options).by_suite()
    if not suites:
        sys.exit("there is no row of mode plain to plot")
    with mpl.rc_context({"svg.fonttype": "none", "svg.hashsalt": "librett"}):
        draw(suites, options.title).savefig(options.output, dpi=130)


if __name__ == "__main__":
    main()
