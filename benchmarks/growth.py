"""Measure time and memory at 150 ways, and at 1,500.

python -m benchmarks.growth WORKSPACE
"""

import argparse
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import psutil

from alias_tui.storage.loading import load_workspace
from alias_tui.storage.locating import find_layout
from benchmarks import measures
from benchmarks.common import print_table, scratch_copy
from benchmarks.made_workspaces import make_workspace
from benchmarks.measures import Cost, run, time_text, verdict
from benchmarks.stopwatch import APP, wait_until

SIZES = ((150, 1_000), (1_500, 10_000))  # Each size is a number of ways and of prompts.
_MOST_GROWTH, _MOST_GIGABYTES = 100, 1.5  # Ways × prompts grows a hundredfold.
_IDLE_CPU_PERCENT = 20
# Each of these has some keys, and a text that shows once the app has served them.
_TOUR = {
    "": "AUC 0.",
    " B": "half the bleed",
    "L": "Should this fire",
    "0C": "in use",
    "G": "off_topic  ",
    "Ws": "esc close",
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("workspace", type=Path)
    with scratch_copy(parser.parse_args().workspace) as root:
        source, costs_by_size = load_workspace(find_layout(root)), []
        way = f"team0/{next(probe.way for probe in source.probes if probe.label)}"
        for ways, prompts in SIZES:
            made = root.with_name(str(ways))
            make_workspace(source, made, ways, prompts)
            costs_by_size.append(dict(_costs(made, way)))
    small, large = costs_by_size
    headers = ("", *(f"{ways:,} ways" for ways, _ in SIZES), "growth", "peak memory", "")
    print_table(headers, (_row(name, small[name], large[name]) for name in small))
    print()
    print_table(
        measures.HEADERS,
        (
            measures.within(
                f"toggle to way move, {ways:,} ways",
                costs["toggle, p95"].seconds,
                costs["way move, p95"].seconds,
                1.5,
            )
            for (ways, _), costs in zip(SIZES, costs_by_size, strict=True)
        ),
    )


def _costs(root: Path, way: str) -> Iterator[tuple[str, Cost]]:
    yield (
        "cold cache: gate --record",
        run([*APP, "gate", "--record", "--panel", _quiet_panel(root)], root),
    )
    yield "launch", Cost(measures.launch(root), _app_gigabytes(root))
    with measures.settled_app(root) as terminal:
        move, toggle = measures.way_moves_and_toggles(terminal)
    yield from (("way move, p95", Cost(move, 0)), ("toggle, p95", Cost(toggle, 0)))
    yield "gate", run([*APP, "gate", "--panel", _quiet_panel(root)], root)
    for command in (["bleed", "--json"], ["mine", "--json"], ["suggest", way, "--json"]):
        yield command[0], run([*APP, *command], root)


def _quiet_panel(root: Path) -> str:
    """Write a panel with no off_topic bucket, which so many near copies of ways could fail."""
    path = root / "panel/gate.json"
    text = (root / "panel/fire-panel.json").read_text("utf-8")
    path.write_text(text.replace('"off_topic"', '"unrelated"'), "utf-8")
    return str(path)


def _app_gigabytes(root: Path) -> float:
    """Give the peak memory of the app and its encoder together, on a tour of the tabs."""
    peak = 0
    with measures.fresh_app(root) as terminal:
        app = psutil.Process(terminal.process.pid)

        def has_finished(screen: str, text: str) -> bool:
            nonlocal peak
            peak = max(peak, sum(part.memory_info().rss for part in (app, *app.children())))
            is_shown = text in screen and "Searching" not in screen and "Tuning" not in screen
            # A key that needs scores is refused while the last key's scores are being worked out.
            return is_shown and app.cpu_percent(interval=0.5) < _IDLE_CPU_PERCENT

        for keys, text in _TOUR.items():
            terminal.send(keys)
            wait_until(terminal, partial(has_finished, text=text))
    return peak / 1e9


def _row(name: str, small: Cost, large: Cost) -> tuple[str, ...]:
    growth = large.seconds / small.seconds
    memory = f"{small.gigabytes:.2f}, {large.gigabytes:.2f} GB" if large.gigabytes else ""
    is_met = growth <= _MOST_GROWTH and large.gigabytes <= _MOST_GIGABYTES
    return (
        name,
        time_text(small.seconds),
        time_text(large.seconds),
        f"{growth:.1f}×",
        memory,
        verdict(is_met),
    )


if __name__ == "__main__":
    main()
