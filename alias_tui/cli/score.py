"""alias-tui score"""

from argparse import Namespace

from alias_tui.cli.loading import sound_workspace
from alias_tui.cli.output import Cell, figure, note, print_json, print_table, say
from alias_tui.cli.piped import read_stdin
from alias_tui.cli.scoring import curve_json, scores_of
from alias_tui.evaluation.scores import Scores
from alias_tui.storage.prompts import Prompt, checked_prompt
from alias_tui.matching.matches import Matches
from alias_tui.matching.rules import Ruling, rulings
from alias_tui.embedding.model import MAX_TOKENS

_ROWS_SHOWN = 10
_READING_KEYS = ("score", "probability", "peak", "share", "confirm", "stage", "chunk", "section")


def run(arguments: Namespace) -> int:
    text = read_stdin().rstrip("\r\n") if arguments.prompt == "-" else arguments.prompt
    prompt = checked_prompt(text, arguments.reply)
    scores = scores_of(arguments, sound_workspace(arguments).for_the_fit())
    matches = scores.on(prompt)
    found, surface = rulings(matches), matches.matcher.surface(prompt)
    _note_limits(scores, prompt, found)
    if arguments.json:
        print_json(
            {
                **prompt.as_json(),
                "matcher": matches.matcher.id,
                "surface": surface.text,
                "chunks": surface.chunks,
                "calibration": curve_json(scores.curve),
                "ways": [_as_json(scores, prompt, its) for its in found[: arguments.top]],
            }
        )
    else:
        _print(scores, matches, found, arguments.top)
    return 0


def _note_limits(scores: Scores, prompt: Prompt, found: list[Ruling]) -> None:
    surface = scores.scorer.matcher.surface(prompt)
    if surface.chunks is None and prompt.reply:
        note(f"note: the matcher {scores.scorer.matcher.id} takes no reply.")
    if surface.is_reduced:
        note("note: the text is long, so the engine keeps only its most salient part.")
    if scores.embedder.is_cut(surface.text):
        note(f"warning: the prompt is past {MAX_TOKENS} tokens, and its tail is ignored")
    for ruling in found:
        if ruling.pattern_fault:
            way = scores.workspace.ways.get(ruling.way)
            where = way.path if way else ruling.way
            note(f"warning: {where}: invalid pattern, never matched: {ruling.pattern_fault}")


def _print(scores: Scores, matches: Matches, found: list[Ruling], top: int | None) -> None:
    chunks = matches.matcher.surface(matches.prompts[0]).chunks or ()
    if leaders := matches.leaders(0, 3):
        named = (", ".join(f"{way} {cosine:.3f}" for way, cosine in its) for its in leaders)
        print_table(("chunk", "led by"), zip(chunks, named, strict=True))
        say()
    shown = sorted(found, key=lambda its: its.order)[:top]
    if top is None:
        shown = [
            its for at, its in enumerate(shown) if at < _ROWS_SHOWN or its.fires or its.remarks()
        ]
    print_table(
        ("way", ">score", ">probability", "semantic", "why", "other rules"), map(_row, shown)
    )
    rule = f"over {len(chunks)} chunks" if leaders else f"at a bar of {scores.bar:.3f}"
    say(f"{sum(its.fires for its in found)} of {len(scores.competitors)} ways fire, {rule}.")


def _row(ruling: Ruling) -> tuple[Cell, ...]:
    remarks = "; ".join(ruling.remarks())
    if (reading := ruling.reading) is None:
        return ruling.way, "n/a", "n/a", "unscored", "", remarks
    state = reading.state + (", close call" if reading.is_close else "")
    figures = figure(reading.score), figure(reading.probability)
    return ruling.way, *figures, (state, "green" if reading.fires else ""), reading.reason, remarks


def _as_json(scores: Scores, prompt: Prompt, ruling: Ruling) -> dict[str, object]:
    reading = ruling.reading
    return {
        "id": ruling.way,
        "cosine": reading and scores.cosine(prompt, ruling.way),
        **{key: reading and getattr(reading, key) for key in _READING_KEYS},
        "fires": ruling.fires,
        "injected": ruling.injected,
        "close_call": bool(reading and reading.is_close),
        "near_miss": ruling.near_miss,
        "parent_boost": ruling.boosted_by,
        "keyword": ruling.keyword,
        "excluded": reading and reading.excluded_because,
    }
