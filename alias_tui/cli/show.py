"""`alias-tui show` gives all that it takes to rewrite one way's alias."""

from argparse import Namespace

from msgspec import to_builtins

from alias_tui.authoring.alias_edit import bare
from alias_tui.cli.json_forms import (
    brief_fire_group_json,
    curve_json,
    engine_test_json,
    fire_group_json,
    without_empty,
)
from alias_tui.cli.opening import note_if_ineligible, open_project, print_score_notes
from alias_tui.cli.output import (
    Json,
    brief_json,
    figure,
    print_heading,
    print_json,
    print_table,
    say,
)
from alias_tui.cli.wording import (
    after_reply_sentence,
    engine_test_lines,
    print_fire_groups,
    short_turn,
)
from alias_tui.evaluation.flips import signed
from alias_tui.matching.reading import Reading
from alias_tui.model.way import Way
from alias_tui.project import Project
from alias_tui.project.looking import ProbeReading, WayEvidence
from alias_tui.text import shortened

_BRIEF_BYTES = 3900  # The manual promises less than 4 kB.
# A brief takes the first of these that fits: the rows of each list, and the characters of a turn.
_BRIEF_SIZES = ((10, 110), (8, 100), (6, 90), (5, 80), (4, 70), (3, 60), (2, 50), (1, 30), (0, 3))
_FIELD_LENGTH_IN_TURNS = 15  # A field of the way may be this many times as long as a turn.


def run(arguments: Namespace) -> int:
    project = open_project(arguments)
    way = project.workspace.way(arguments.way)
    note_if_ineligible(print_score_notes(project), way.id)
    if arguments.json:
        print_json(arguments, (_brief_way_json if arguments.brief else _way_json)(project, way))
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
            ("rival", ">alias cosine", ">wins our intents", ">fires on ours", ">we fire on"),
            ((r.id, figure(r.cosine), r.outranks, r.fires_on_ours, r.we_fire_on) for r in rivals),
        )


def _print_words(project: Project, way: Way) -> None:
    notable = [(word, effect) for word, effect in project.word_effects(way.id) if effect.is_notable]
    if notable:
        say()
        print_table(
            ("word", "field", "does", ">net with it", "without it"),
            (
                (word.text, word.field, effect.summary, signed(effect.net), str(effect.shift))
                for word, effect in sorted(notable, key=lambda pair: pair[1].net)
            ),
        )


def _way_json(project: Project, way: Way) -> Json:
    scores, evidence = project.scores, project.evidence_for(way.id)
    return {
        "id": way.id,
        "path": str(way.path),
        **vars(way.alias),
        "pattern": way.triggers.pattern,
        "commands": way.triggers.commands,
        "ineligible": scores.ineligible.get(way.id),
        "read_only": project.layout.read_only_because(way.path) is not None,
        "tally": scores.tally(way.id).as_json(),
        "firing_with_reply": project.firing_after_reply(way.id),
        "stages_with_reply": project.stages_after_reply(way.id),
        "engine_test": engine_test_json([r for r in project.engine_test() if r.way == way.id]),
        "totals": scores.totals.as_json(),
        "matcher": scores.scorer.matcher.id,
        "calibration": curve_json(scores.curve),
        "misfires": list(map(fire_group_json, evidence.misfires)),
        "wanted_misses": list(map(_reading_json, evidence.wanted_misses)),
        "misses": list(map(_probe_json, evidence.misses)),
        "firing": list(map(_probe_json, evidence.firing)),
        "bleed": list(map(_probe_json, evidence.bleed)),
        "rivals": to_builtins(project.rivals(way.id)),
        "words": [
            {
                "field": word.field,
                "word": word.text,
                "verdict": effect.verdict,
                "net": effect.net,
                "holds_intents": effect.holds_intents,
                "without_it": str(effect.shift),
            }
            for word, effect in project.word_effects(way.id)
        ],
        "body": way.last_file.body,
    }


def _brief_way_json(project: Project, way: Way) -> Json:
    """Give what a rewrite needs in under 4 kB, without the turns that `compare` checks it on."""
    evidence = project.evidence_for(way.id, hold_back=True)
    effects = project.word_effects(way.id, everywhere=True, hold_back=True)
    worths = {bare(word.text): effect.net for word, effect in effects if effect.is_notable}
    counts = {
        "id": way.id,
        "bar": project.scores.bar,
        "tally": project.scores.tally(way.id).as_json(),
        "stages_with_reply": project.stages_after_reply(way.id),
        "held_back": evidence.held_back,
    }
    briefs = ({**counts, **_brief_texts(way, evidence, worths, *size)} for size in _BRIEF_SIZES)
    return next((brief for brief in briefs if len(brief_json(brief)) <= _BRIEF_BYTES), counts)


def _brief_texts(
    way: Way, evidence: WayEvidence, worths: dict[str, float], rows: int, characters: int
) -> Json:
    def turns(readings: list[Reading]) -> list[str]:
        return [shortened(reading.turn.headline, characters) for reading in readings[:rows]]

    def words(sign: int) -> dict[str, float]:
        ranked = sorted(worths.items(), key=lambda item: -sign * item[1])
        return {word: worth for word, worth in ranked[:rows] if sign * worth > 0}

    fields = {**vars(way.alias), "pattern": way.triggers.pattern, "commands": way.triggers.commands}
    longest_field = characters * _FIELD_LENGTH_IN_TURNS
    texts = {key: text for key, text in fields.items() if text is not None}
    return {
        **{key: text[:longest_field] for key, text in texts.items()},
        **without_empty({"cut": [key for key in texts if len(texts[key]) > longest_field]}),
        "misfires": [
            brief_fire_group_json(group, characters) for group in evidence.misfires[:rows]
        ],
        "wanted_misses": turns(evidence.wanted_misses),
        "misses": turns([row.reading for row in evidence.misses]),
        "bleed": turns([row.reading for row in evidence.bleed]),
        "harmful_words": words(-1),
        "needed_words": words(1),
    }


def _probe_json(row: ProbeReading) -> Json:
    return {**_reading_json(row.reading), "kind": row.role.name.lower(), "source": row.source}


def _reading_json(reading: Reading) -> Json:
    return {
        **reading.turn.as_probe_row(),
        "score": reading.figure,
        "fires": reading.fires,
        "stage": reading.stage,
        "close_call": reading.is_close,
        "reason": reading.reason,
    }
