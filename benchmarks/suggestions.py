"""python -m benchmarks.suggestions WORKSPACE: suggestions, judged on held-out intents."""

import argparse
import json
import os
import subprocess
import sys
import time
from dataclasses import replace
from pathlib import Path
from statistics import mean, median

from alias_tui.cli.output import print_table, say
from alias_tui.curation.suggest.advice import Adviser, stepped
from alias_tui.curation.suggest.search import Step
from alias_tui.files.layout import find_layout
from alias_tui.files.reading import data_lines, read_text
from alias_tui.files.workspace import load_workspace
from alias_tui.scoring.curve import Curve, Curves
from alias_tui.scoring.model import Model
from alias_tui.scoring.scores import Scores, score_workspace
from alias_tui.scoring.vectors import Vectors
from benchmarks.common import encode_seconds, scratch_copy

CURVE = Curve(14.098, -4.581, "given")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("workspace", type=Path)
    with scratch_copy(parser.parse_args().workspace) as root:
        intents = root / "probes/intents.jsonl"
        rows = [row for _, row in data_lines(read_text(intents))]
        encode = encode_seconds(load_workspace(find_layout(root)))
        firsts = _first_suggestion_seconds(_scores(root))
        figures, seconds = [], []
        for split in range(3):
            # A cache for each, or one split's vectors would speed up the next.
            os.environ["ALIAS_TUI_CACHE"] += "+"
            intents.write_text(
                "\n".join(row for at, row in enumerate(rows) if at % 3 != split), "utf-8"
            )
            (held := root / "held-out.jsonl").write_text("\n".join(rows[split::3]), "utf-8")
            _scores(root)  # Embeds the workspace itself, which is not the search's work.
            start = time.perf_counter()
            ways = _suggest(root)
            seconds.append(time.perf_counter() - start)
            figures.append(_judge(_scores(root, held), ways))
    names = [*(f"{n}, {n + 3}, {n + 6}, …" for n in (1, 2, 3)), "mean"]
    figures.append(tuple(mean(column) for column in zip(*figures, strict=True)))
    print_table(
        ("held-out rows", ">intents that fire", ">strays"),
        (
            (name, f"{a:.4g}→{b:.4g}", f"{c:.4g}→{d:.4g}")
            for name, (a, b, c, d) in zip(names, figures, strict=True)
        ),
    )
    say("Target for rows 3, 6, 9, …: at least 107 intents, and at most 145 strays.")
    say(f"One alias encode: {encode * 1000:.1f} ms.")
    typical, worst = median(firsts) / encode, max(firsts) / encode
    say(f"First suggestion: {typical:.0f} encodes' time, {worst:.0f} at worst (target 200).")
    say(f"All ways: {max(seconds):.0f} s, {max(seconds) / encode:,.0f} encodes (target 8,000).")


def _scores(root: Path, only_probes: Path | None = None) -> Scores:
    workspace = load_workspace(find_layout(root, probes=only_probes))
    if only_probes:
        workspace = replace(workspace, probes=tuple(p for p in workspace.probes if p.fitted))
    model = Model.choose()
    return score_workspace(workspace, Vectors(model), Curves(model, CURVE))


def _suggest(root: Path) -> list[dict[str, list[str]]]:
    """Through the command itself, on a workspace that no longer holds the held-out rows."""
    command = [sys.executable, "-m", "alias_tui", "suggest", "--json"]
    command += [f"--calibration={CURVE.a},{CURVE.b}"]
    done = subprocess.run(command, cwd=root, capture_output=True, check=True)
    return json.loads(done.stdout)["ways"]


def _judge(before: Scores, ways: list[dict]) -> tuple[float, ...]:
    edited = {
        way["id"]: stepped(
            before.aliases[way["id"]],
            [Step(action, word) for action in ("remove", "add") for word in way[action]],
        )
        for way in ways
    }
    old, new = before.total(), before.with_aliases(edited).total()
    return old.firing, new.firing, old.strays, new.strays


def _first_suggestion_seconds(scores: Scores) -> list[float]:
    """For every fourth way, with the model loaded and each time from nothing else."""
    scores.vectors.warm_up()
    times = []
    for way in list(scores.aliases)[::4]:
        start = time.perf_counter()
        next(Adviser(scores).suggest(scores, way), None)
        times.append(time.perf_counter() - start)
    return times


if __name__ == "__main__":
    main()
