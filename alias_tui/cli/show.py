"""`alias-tui show` gives all that it takes to rewrite one way's alias."""

from argparse import Namespace

from alias_tui.cli.engine_test import engine_test_lines
from alias_tui.cli.opening import note_if_ineligible, noted_scores, open_project
from alias_tui.cli.output import figure, print_heading, print_json, print_table, say
from alias_tui.cli.show_json import brief_way_json, way_json
from alias_tui.cli.wording import after_reply_sentence, print_fire_groups, short_turn
from alias_tui.evaluation.flips import signed
from alias_tui.model.way import Way
from alias_tui.project import Project


def run(arguments: Namespace) -> int:
    project = open_project(arguments)
    way = project.workspace.way(arguments.way)
    note_if_ineligible(noted_scores(project), way.id)
    if arguments.json:
        print_json(arguments, (brief_way_json if arguments.brief else way_json)(project, way))
        return 0
    _print_alias(project, way)
    _print_evidence(project, way)
    _print_rivals(project, way)
    _print_words(project, way)
    print_heading("Body")
    for line in way.last_file.body.splitlines():
        say(line)
    return 0


def _print_alias(project: Project, way: Way) -> None:
    tally = project.scores.tally(way.id)
    say(f"{way.id}: {tally}", "bold")
    if tally.intents:
        say(after_reply_sentence(project, way.id))
    for line in engine_test_lines([row for row in project.engine_test() if row.way == way.id]):
        say(line)
    fields = {
        "path": str(way.path),
        **vars(way.alias),
        "pattern": way.triggers.pattern,
        "commands": way.triggers.commands,
    }
    say()
    print_table(("", ""), ((key, text) for key, text in fields.items() if text is not None))


def _print_evidence(project: Project, way: Way) -> None:
    evidence = project.evidence_for(way.id)
    if evidence.misfires:
        print_heading("Misfires in reviewed turns")
        print_fire_groups(evidence.misfires)
    if evidence.wanted_misses:
        print_heading("Reviewed turns that want this way, and do not fire it")
        print_table(
            (">score", "turn", "why"),
            ((figure(r.figure), short_turn(r.turn), r.reason) for r in evidence.wanted_misses),
        )
    bar = f"(bar {project.scores.bar:.3f})"
    for title, rows in (("miss", evidence.misses), ("fire", evidence.firing)):
        if rows:
            print_heading(f"Intents that {title} {bar}")
            print_table(("", ""), ((figure(r.reading.figure), str(r.reading.turn)) for r in rows))
    if evidence.bleed:
        print_heading(f"Bleed {bar}")
        print_table(
            (">score", "prompt", "from"),
            ((figure(r.reading.figure), str(r.reading.turn), r.source) for r in evidence.bleed),
        )


def _print_rivals(project: Project, way: Way) -> None:
    rivals = project.rivals(way.id)
    if rivals:
        say()
        print_table(
            ("rival", ">alias cosine", ">outranks", ">fires on ours", ">we fire on"),
            ((r.id, figure(r.cosine), r.outranks, r.fires_on_ours, r.we_fire_on) for r in rivals),
        )


def _print_words(project: Project, way: Way) -> None:
    notable = [(word, effect) for word, effect in project.word_effects(way.id) if effect.is_notable]
    if notable:
        say()
        print_table(
            ("word", "field", "does", ">worth", "without it"),
            (
                (word.text, word.field, effect.summary, signed(effect.net), str(effect.shift))
                for word, effect in sorted(notable, key=lambda pair: pair[1].net)
            ),
        )
