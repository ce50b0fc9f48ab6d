"""`alias-tui score` ranks the ways for one prompt or shell command."""

from argparse import Namespace

from alias_tui.cli.json_forms import curve_json, hit_json, without_empty
from alias_tui.cli.opening import given_turn, open_project, print_score_notes
from alias_tui.cli.output import Cell, Json, figure, note_all, print_json, print_table, say
from alias_tui.matching.reading import Ruling
from alias_tui.project.trying import TriedTurn
from alias_tui.text import counted

_ROWS_SHOWN = 10
_BRIEF_ROWS = 5
_READING_KEYS = ("score", "probability", "peak", "share", "confirm", "stage", "chunk", "section")


def run(arguments: Namespace) -> int:
    turn = given_turn(arguments, arguments.prompt)
    project = open_project(arguments)
    trial = project.try_turn(turn)
    print_score_notes(project, trial.scores)
    note_all(trial.notes)
    if arguments.brief:
        rulings = _worth_showing(trial, arguments.top, _BRIEF_ROWS)
        print_json(arguments, {"bar": trial.scores.bar, "ways": list(map(_brief_json, rulings))})
    elif arguments.json:
        print_json(arguments, _trial_json(trial, arguments.top))
    else:
        _print_trial(trial, arguments.top)
    return 0


def _worth_showing(trial: TriedTurn, top: int | None, usual_count: int) -> list[Ruling]:
    """Give the ways that --top asks for, or else the highest few and all that a rule touches."""
    rulings = sorted(trial.top(top), key=lambda ruling: ruling.sort_key)
    return [
        ruling
        for rank, ruling in enumerate(rulings)
        if top is not None or rank < usual_count or ruling.is_injected or ruling.regex_hit
    ]


def _trial_json(trial: TriedTurn, top: int | None) -> Json:
    return {
        **trial.turn.as_probe_row(),
        "matcher": trial.scores.scorer.matcher.id,
        "surface": trial.surface.text,
        "chunks": trial.surface.chunks,
        "calibration": curve_json(trial.scores.curve),
        "ways": [_ruling_json(trial, ruling) for ruling in trial.top(top)],
    }


def _ruling_json(trial: TriedTurn, ruling: Ruling) -> Json:
    reading = ruling.reading
    return {
        "id": ruling.way,
        "cosine": reading and trial.scores.cosine(trial.turn, ruling.way),
        **{key: reading and getattr(reading, key) for key in _READING_KEYS},
        "fires": ruling.fires,
        "injected": ruling.is_injected,
        "close_call": bool(reading and reading.is_close),
        "near_miss": ruling.is_near_miss,
        "parent_boost": ruling.boosted_by,
        "keyword": ruling.keyword,
        "matched": hit_json(ruling.regex_hit),
        "excluded": reading and reading.excluded_because,
    }


def _brief_json(ruling: Ruling) -> Json:
    reading = ruling.reading
    return without_empty(
        {
            "id": ruling.way,
            "score": reading and reading.figure,
            "fires": ruling.fires,
            "injected": ruling.is_injected,
            "stage": reading and reading.stage,
            "parent_boost": ruling.boosted_by,
            "keyword": ruling.keyword,
            "matched": hit_json(ruling.regex_hit),
        }
    )


def _print_trial(trial: TriedTurn, top: int | None) -> None:
    chunks, scores = trial.surface.chunks or (), trial.scores
    if trial.chunk_leaders:
        leaders = (
            ", ".join(f"{way} {cosine:.3f}" for way, cosine in chunk_leaders)
            for chunk_leaders in trial.chunk_leaders
        )
        print_table(("chunk", "led by"), zip(chunks, leaders, strict=True))
        say()
    print_table(
        ("way", ">score", ">probability", "by its alias", "why", "other rules"),
        map(_ruling_cells, _worth_showing(trial, top, _ROWS_SHOWN)),
    )
    rule = f"over {len(chunks)} chunks" if trial.chunk_leaders else f"at a bar of {scores.bar:.3f}"
    firing = sum(ruling.fires for ruling in trial.rulings)
    say(f"{firing} of {len(scores.competitors)} ways fire by their aliases, {rule}.")
    by_other_rules = sum(ruling.is_injected and not ruling.fires for ruling in trial.rulings)
    if by_other_rules:
        say(f"A keyword or a parent injects {counted(by_other_rules, 'more way')}.")


def _ruling_cells(ruling: Ruling) -> tuple[Cell, ...]:
    reading = ruling.reading
    remarks = "; ".join(ruling.remarks()), "green" if ruling.is_injected else ""
    if reading is None:
        return ruling.way, "n/a", "n/a", "unscored", "", remarks
    state = reading.state + (", close call" if reading.is_close else "")
    figures = figure(reading.score), figure(reading.probability)
    return ruling.way, *figures, (state, "green" if reading.fires else ""), reading.reason, remarks
