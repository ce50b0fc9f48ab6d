"""One way as JSON: in full, or in the few kilobytes that an agent needs for a rewrite."""

from alias_tui.authoring.alias_edit import bare
from alias_tui.cli.engine_test import engine_test_json
from alias_tui.cli.json_forms import (
    brief_fire_group_json,
    curve_json,
    fire_group_json,
    without_empty,
)
from alias_tui.cli.output import Json, brief_json
from alias_tui.matching.reading import Reading
from alias_tui.model.way import Way
from alias_tui.project import Project
from alias_tui.project.looking import ProbeReading, WayEvidence
from alias_tui.text import shortened

_BRIEF_BYTES = 3900
# A brief takes the first of these that fits: the rows of each list, and the characters of a turn.
_BRIEF_SIZES = ((10, 110), (8, 100), (6, 90), (5, 80), (4, 70), (3, 60), (2, 50), (1, 30), (0, 3))
_FIELD_TO_TURN_LENGTH = 15


def way_json(project: Project, way: Way) -> Json:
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
        "rivals": [vars(rival) for rival in project.rivals(way.id)],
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


def brief_way_json(project: Project, way: Way) -> Json:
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
    longest_field = characters * _FIELD_TO_TURN_LENGTH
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
