"""`alias-tui explain` says why one turn fires one way, and what each word of the alias adds."""

from argparse import Namespace

from alias_tui.authoring.effects import Blame, WordEffect
from alias_tui.cli.json_forms import curve_json, hit_json
from alias_tui.cli.opening import given_turn, open_project, print_score_notes
from alias_tui.cli.output import Json, figure, print_json, print_table, say
from alias_tui.evaluation.flips import signed
from alias_tui.matching.reading import Ruling
from alias_tui.model.turn import Turn
from alias_tui.project import Project

_BRIEF_WORDS = 8

BlamedWords = list[tuple[Blame, WordEffect]]


def run(arguments: Namespace) -> int:
    turn = given_turn(arguments, arguments.prompt)
    project = open_project(arguments)
    way = project.workspace.any_way(arguments.way).id
    print_score_notes(project)
    ruling, words = project.ruling(way, turn), []
    # A way with no alias has nothing to explain unless a regex fires it, and `way` refuses it.
    if ruling.reading or not ruling.is_injected:
        blames = project.blame(project.workspace.way(way).id, turn)
        words = [(blame, project.word_effect(way, blame.word_index)) for blame in blames]
    if arguments.brief:
        print_json(arguments, _brief_json(ruling, words))
    elif arguments.json:
        print_json(arguments, _full_json(project, turn, ruling, words))
    else:
        _print_explanation(ruling, words)
    return 0


def _ruling_json(ruling: Ruling) -> Json:
    reading = ruling.reading
    return {
        "way": ruling.way,
        "score": reading and reading.figure,
        "fires": ruling.fires,
        "injected": ruling.is_injected,
        "keyword": ruling.keyword,
        "matched": hit_json(ruling.regex_hit),
        "parent_boost": ruling.boosted_by,
        "stage": reading and reading.stage,
    }


def _full_json(project: Project, turn: Turn, ruling: Ruling, words: BlamedWords) -> Json:
    scores, reading = project.scores, ruling.reading
    reading_keys = ("probability", "chunk", "section", "reason")
    return {
        **_ruling_json(ruling),
        **turn.as_probe_row(),
        "cosine": reading and scores.cosine(turn, ruling.way),
        **{key: reading and getattr(reading, key) for key in reading_keys},
        "calibration": curve_json(scores.curve),
        "words": [
            {
                "field": blame.word.field,
                "word": blame.word.text,
                "cosine_without": scores.cosine(turn, ruling.way, blame.alias_without),
                "score_without": blame.reading_without.figure,
                "fires_without": blame.reading_without.fires,
                "verdict": effect.verdict,
                "net": effect.net,
            }
            for blame, effect in words
        ],
    }


def _brief_json(ruling: Ruling, words: BlamedWords) -> Json:
    strongest = sorted(words, key=lambda pair: -abs(pair[0].raises_by))[:_BRIEF_WORDS]
    rows = [
        {
            "word": blame.word.text,
            "adds": blame.raises_by,
            "fires_without": blame.reading_without.fires,
            "net": effect.net,
        }
        for blame, effect in strongest
    ]
    return {**_ruling_json(ruling), "words": rows}


def _print_explanation(ruling: Ruling, words: BlamedWords) -> None:
    say(f"{ruling.way} {ruling.summary}.", "bold")
    reading = ruling.reading
    if ruling.regex_hit and (ruling.fires or ruling.keyword == "vetoed"):
        effect = "fires it too" if ruling.keyword == "fires" else "is vetoed by the keyword floor"
        say(f'Its {ruling.regex_hit.key}: line matches "{ruling.regex_hit.words}", which {effect}.')
    for fault in ruling.pattern_faults:
        say(f"It has an {fault}, which never matches.")
    if reading and reading.stage:
        say(f'Its peak, {reading.figure:.3f}, is on the chunk "{reading.chunk}".')
        if not reading.fires:
            say(f"It is lost at the stage: {reading.state}.")
    if words:
        print_table(
            ("word", "field", ">without", ">change", "then", ">worth", "over the whole workspace"),
            (
                (
                    blame.word.text,
                    blame.word.field,
                    figure(blame.reading_without.figure),
                    f"{-blame.raises_by:+.3f}",
                    blame.reading_without.state,
                    signed(word_effect.net),
                    word_effect.summary,
                )
                for blame, word_effect in sorted(words, key=lambda pair: -pair[0].raises_by)
            ),
        )
