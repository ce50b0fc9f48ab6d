"""python -m benchmarks.suggestions WORKSPACE: suggestions, judged on intents they never saw."""

import argparse
import random
import shutil
import subprocess
import sys
import time
from collections.abc import Sequence
from dataclasses import astuple, dataclass, replace
from pathlib import Path
from statistics import median

from alias_tui.cli.output import print_heading, print_table, say
from alias_tui.evaluation.outcome import Outcome
from alias_tui.evaluation.scores import Scorer, Scores
from alias_tui.authoring.suggest.advice import Advice, Adviser
from alias_tui.storage.layout import find_layout
from alias_tui.storage.reading import data_lines, read_text
from alias_tui.storage.workspace import load_workspace
from alias_tui.matching.registry import DEFAULT, MATCHERS
from alias_tui.evaluation.curve import Curves
from alias_tui.embedding.embedder import Embedder
from alias_tui.embedding.encoder import Floats
from alias_tui.embedding.model import Model
from benchmarks.common import encode_seconds, scratch_copy

INTENTS = "probes/intents.jsonl"
FOLDS = 3
DRAWN = 50


@dataclass(frozen=True)
class Figures:
    """On held-back intents. What stands twice is before and after."""

    intents: int
    strays: int
    strays_at_same_recall: int
    first: int
    first_after: int
    firing: int
    firing_after_refit: int

    def row(self, name: str) -> list[str]:
        ratio = self.strays_at_same_recall / max(1, self.strays)
        rise = self.first_after / max(1, self.first) - 1
        return [
            name,
            str(self.intents),
            f"{self.strays}→{self.strays_at_same_recall} ({ratio:.2f})",
            f"{self.first}→{self.first_after} ({rise:+.1%})",
            f"{self.firing}→{self.firing_after_refit}",
        ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("workspace", type=Path, help=f"one that has {INTENTS}")
    parser.add_argument("--matcher", choices=MATCHERS, default=DEFAULT)
    parser.add_argument("--seed", type=int, default=0, help=f"of the {DRAWN} to judge by eye")
    arguments = parser.parse_args()
    with scratch_copy(arguments.workspace) as root:
        model = Model.choose()
        scorer = Scorer(Embedder(model), Curves(model), MATCHERS[arguments.matcher])
        # First, while the cache holds nothing but the workspace's own texts.
        advice = _on_all_intents(scorer.score(load_workspace(find_layout(root))))
        _print_drawn(advice, arguments.seed)
        folds = [_held_back(root, scorer, fold) for fold in range(FOLDS)]
    total = Figures(*map(sum, zip(*map(astuple, folds), strict=True)))
    print_heading("On intents that the search never saw")
    print_table(
        ("held-back rows", ">intents", ">strays at the same recall", ">first", ">firing, refitted"),
        [
            *(its.row(f"{n}, {n + FOLDS}, …") for n, its in enumerate(folds, 1)),
            total.row("all"),
            ["target", "", "0.50", "+8%", "no fewer"],
        ],
    )


def _on_all_intents(scores: Scores) -> list[Advice]:
    """Prints the size of the edits, and the work that they take."""
    encode, texts, firsts = encode_seconds(scores.workspace), 0, list[tuple[int, float]]()

    def embed(wanted: Sequence[str]) -> Floats:
        nonlocal texts
        texts += len(wanted)
        return scores.embedder.embed(wanted)

    def advise(way: str) -> Advice:
        marks, before, start = list[tuple[int, float]](), texts, time.perf_counter()
        found = adviser.advise(
            scores,
            way,
            embed,
            lambda _: marks.append((texts - before, time.perf_counter() - start)),
        )
        firsts.extend(marks[:1])
        return found

    scores.embedder.warm_up()
    start, adviser = time.perf_counter(), Adviser(scores)
    advice = [found for found in map(advise, scores.aliases) if found.suggestions]
    seconds = time.perf_counter() - start
    if not advice:
        sys.exit("There are no suggestions for this workspace.")
    edited = {**scores.aliases, **{found.way: found.suggestions[-1].alias for found in advice}}
    was, now = (
        sum(len(its.text.split()) for its in of.values()) for of in (scores.aliases, edited)
    )
    sizes = [len(found.suggestions) for found in advice]
    counts, times = [count for count, _ in firsts], [taken / encode for _, taken in firsts]
    say(f"{sum(sizes)} edits to {len(advice)} of {len(edited)} ways, {max(sizes)} at most (8).")
    say(f"The mean alias is {now / was:.2f} times its length (1.5).")
    say(f"First suggestion: after {median(counts):.0f} texts, {max(counts)} at worst (200);")
    say(f"  in the time of {median(times):.0f} alias encodes, {max(times):.0f} at worst.")
    say(f"All ways: {seconds:.0f} s, or {seconds / encode:,.0f} encodes of {encode * 1000:.1f} ms.")
    return advice


def _print_drawn(advice: Sequence[Advice], seed: int) -> None:
    edits = [(found.way, suggestion) for found in advice for suggestion in found.suggestions]
    drawn = random.Random(seed).sample(edits, min(DRAWN, len(edits)))
    print_heading(f"{len(drawn)} drawn at random")
    print_table(
        ("way", "edit", ">fixes", ">costs"),
        ((way, str(its.step), len(its.fixes), len(its.costs)) for way, its in drawn),
    )


def _held_back(source: Path, scorer: Scorer, fold: int) -> Figures:
    """Through the command itself, on a copy that no longer holds the held-back rows."""
    root = Path(shutil.copytree(source, source.with_name(f"fold-{fold}")))
    rows = [row for _, row in data_lines(read_text(root / INTENTS))]
    kept = (row for at, row in enumerate(rows) if at % FOLDS != fold)
    (root / INTENTS).write_text("\n".join(kept), "utf-8")
    (held := source.with_name("held-back.jsonl")).write_text("\n".join(rows[fold::FOLDS]), "utf-8")

    def scored() -> Scores:
        """The held-back rows alone, under the curve that the workspace's own probes fit."""
        curve = scorer.score(load_workspace(find_layout(root))).curve
        workspace = load_workspace(find_layout(root, probes=held))
        probes = tuple(probe for probe in workspace.probes if probe.fitted)
        panel = replace(workspace.panel, buckets={})
        return scorer.with_curve(curve).score(replace(workspace, probes=probes, panel=panel))

    before = scored()
    command = [sys.executable, "-m", "alias_tui", "suggest", "--write", "--root", str(root)]
    subprocess.run([*command, "--matcher", scorer.matcher.id], capture_output=True, check=True)
    outcome = Outcome(before, scored())
    old, new = before.total(), outcome.after.total()
    return Figures(
        intents=old.intents,
        strays=old.bleed,
        strays_at_same_recall=outcome.bleed_at_same_recall,
        first=old.first,
        first_after=new.first,
        firing=old.firing,
        firing_after_refit=new.firing,
    )


if __name__ == "__main__":
    main()
