"""alias-tui show"""

from argparse import Namespace
from collections.abc import Iterator
from typing import Any

from alias_tui.cli.loading import sound_workspace
from alias_tui.cli.output import figure, print_heading, print_json, print_table, say
from alias_tui.cli.scoring import curve_json, note_if_ineligible, scores_of
from alias_tui.authoring.alias_edit import AliasEdit
from alias_tui.evaluation.coverage import firing_with_reply
from alias_tui.authoring.effects import variants, word_effect
from alias_tui.evaluation.rivals import rivals_of
from alias_tui.evaluation.scores import Scores
from alias_tui.storage.ways import Way
from alias_tui.evaluation.roles import Role
from alias_tui.text import share

Report = dict[str, Any]


def run(arguments: Namespace) -> int:
    workspace = sound_workspace(arguments)
    way = workspace.way(arguments.way)
    scores = scores_of(arguments, workspace)
    note_if_ineligible(scores, way.id)
    (print_json if arguments.json else _print)(_report(scores, way))
    return 0


def _report(scores: Scores, way: Way) -> Report:
    intents = _prompts(scores, way.id, Role.INTENT)
    return {
        "id": way.id,
        "path": str(way.path),
        **vars(way.alias),
        "pattern": way.triggers.pattern,
        "ineligible": scores.ineligible.get(way.id),
        "read_only": scores.workspace.layout.read_only_because(way.path) is not None,
        "tally": scores.tally(way.id).as_json(),
        "firing_with_reply": firing_with_reply(scores, [way.id])[way.id],
        "totals": scores.total().as_json(),
        "matcher": scores.scorer.matcher.id,
        "calibration": curve_json(scores.curve),
        "misses": [row for row in intents if not row["fires"]],
        "firing": [row for row in intents if row["fires"]],
        "bleed": _prompts(scores, way.id, Role.NEGATIVE, Role.QUIET, Role.STRAY),
        "rivals": [vars(rival) for rival in rivals_of(scores, way.id)],
        "words": list(_words(scores, way)),
        "body": way.last.body,
    }


def _prompts(scores: Scores, way: str, *roles: Role) -> list[Report]:
    """Every intent, or else the prompts that fire. Highest first."""
    places = scores.rows(way, *roles)
    rows = []
    for place in (places if Role.INTENT in roles else places[scores.fires(way)[places]]).tolist():
        reading = scores.matches.reading(way, place)
        rows.append(
            {
                **reading.prompt.as_json(),
                "kind": scores.index.role(way, reading.prompt).name.lower(),
                "source": scores.index.source(place),
                "score": reading.figure,
                "fires": reading.fires,
                "close_call": reading.is_close,
                "reason": reading.reason,
            }
        )
    return sorted(rows, key=lambda row: -row["score"])


def _words(scores: Scores, way: Way) -> Iterator[Report]:
    edit = AliasEdit.of(way.alias)
    scores.embedder.prepare([alias.text for alias in variants(edit)])
    for index, word in enumerate(edit.words):
        effect = word_effect(scores, way.id, edit, index)
        yield {
            "field": word.field,
            "word": word.text,
            "verdict": effect.verdict,
            "holds_intents": effect.holds_intents,
            "without_it": effect.toggling,
        }


def _print(report: Report) -> None:
    tally = report["tally"]
    firing, first, replied = (
        share(count, tally["intents"])
        for count in (tally["firing"], tally["first"], report["firing_with_reply"])
    )
    counts = f"firing {firing} ({replied} after a reply), first {first}, bleed {tally['bleed']}"
    say(f"{report['id']}: {counts}", "bold")
    named = ("path", "description", "vocabulary", "pattern")
    print_table(("", ""), ((key, report[key]) for key in named if report[key] is not None))
    for key in ("misses", "firing", "bleed"):
        if report[key]:
            print_heading(f"{key.capitalize()} (bar {report['calibration']['bar']:.3f})")
            rows = ((r["score"], r["prompt"], r["source"]) for r in report[key])
            print_table(
                ("", "", ""), ((figure(s), p, of if key == "bleed" else "") for s, p, of in rows)
            )
    if report["rivals"]:
        say()
        print_table(
            ("rival", ">alias cosine", ">outranks", ">fires on ours", ">we fire on"),
            (
                (way, figure(cosine), *rest)
                for way, cosine, *rest in map(dict.values, report["rivals"])
            ),
        )
    marked = [w for w in report["words"] if w["verdict"] == "causing bleed" or w["holds_intents"]]
    if marked:
        say()
        print_table(
            ("word", "does", "without it"),
            (
                (
                    w["word"],
                    "holds intents" if w["holds_intents"] else w["verdict"],
                    w["without_it"],
                )
                for w in marked
            ),
        )
    print_heading("Body")
    for line in report["body"].splitlines():
        say(line)
