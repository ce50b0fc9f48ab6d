"""Making a baseline of some scores."""

from alias_tui.evaluation.roles import after_neutral_reply
from alias_tui.evaluation.scores import Scores
from alias_tui.matching.corpus import Corpus
from alias_tui.model.baseline import Baseline, RecordedSource, RecordedTurn, RecordedWay
from alias_tui.model.turn import Turn
from alias_tui.model.way import NO_ALIAS, Alias
from alias_tui.model.workspace import Workspace


def baseline_of(scores: Scores) -> Baseline:
    corpus, workspace = scores.corpus, scores.workspace
    return Baseline(
        model=scores.embedder.model.short_name,
        matcher=corpus.matcher.id,
        settings=corpus.matcher.recorded_settings(workspace),
        a=scores.curve.a,
        b=scores.curve.b,
        ways={
            way: _recorded_way(scores, way)
            for way in sorted(corpus.ways)
            if way not in corpus.switched_off
        },
        turns=tuple(_recorded_turns(scores)),
        buckets=workspace.panel.buckets,
        with_installed=workspace.layout.with_installed,
        shared_reviews=_shared_review_digests(workspace),
    )


def has_refire(corpus: Corpus, way: str) -> bool:
    return corpus.workspace.every_way[way].last_file.triggers.has_refire


def _shared_review_digests(workspace: Workspace) -> tuple[str, ...]:
    """Name the reviews that are in the repository, without any of their text."""
    return tuple(sorted(review.turn.digest for review in workspace.reviews if review.is_shared))


def source_of(corpus: Corpus, way: str, alias: Alias) -> RecordedSource:
    way_index = corpus.index_of[way]
    triggers = corpus.workspace.every_way[way].triggers
    scored_alias = alias if corpus.competes[way_index] else NO_ALIAS
    return RecordedSource(
        description=scored_alias.description,
        vocabulary=scored_alias.vocabulary,
        sections=corpus.sections[way_index],
        pattern=triggers.pattern,
        pattern_strict=triggers.pattern_strict,
        commands=triggers.commands,
        has_trigger=bool(corpus.has_trigger[way_index]),
    )


def _recorded_way(scores: Scores, way: str) -> RecordedWay:
    file = scores.workspace.every_way[way]
    source = source_of(scores.corpus, way, scores.aliases.get(way, NO_ALIAS))
    layout = scores.workspace.layout
    is_installed = bool(layout.installed and layout.read_only_because(file.path))
    words = len(source.alias.text.split())
    return RecordedWay(words, has_refire(scores.corpus, way), None if is_installed else source)


def _recorded_turns(scores: Scores) -> list[RecordedTurn]:
    table = scores.probes.table
    plain, replied = scores.probes.matches, scores.after_reply.matches
    fires, fires_after_reply = plain.ways_by_turn(plain.fires), replied.ways_by_turn(replied.fires)
    labels: dict[Turn, dict[str, int]] = {}
    for (turn, way), probe in scores.workspace.labels.items():
        labels.setdefault(turn, {})[way] = probe.label

    silent, rows = set(scores.workspace.silent), []
    for turn_index, turn in enumerate(table.turns):
        after_reply = None
        if turn_index in table.owners and not turn.is_command:
            after_reply = fires_after_reply.get(after_neutral_reply(turn))
        rows.append(
            RecordedTurn(
                turn,
                labels.get(turn, {}),
                tuple(fires[turn]),
                fires_after_reply=None if after_reply is None else tuple(after_reply),
                must_fire_nothing=turn in silent,
            )
        )
    return rows
