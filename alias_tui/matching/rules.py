"""Explanations of all the engine's rules on one turn: the alias, keywords and parents."""

from collections.abc import Iterable

from alias_tui.matching.matches import Matches
from alias_tui.matching.patterns import PatternSearch
from alias_tui.matching.reading import Ruling
from alias_tui.matching.regexes import pattern_faults
from alias_tui.model.way import ancestors


def rulings(matches: Matches, turn_index: int = 0) -> list[Ruling]:
    """Rule on every scored way, highest score first, and then on the unscored ways that matter."""
    every_ruling = (ruling_on(matches, way, turn_index) for way in matches.corpus.ways)
    shown = [
        ruling
        for ruling in every_ruling
        if ruling.reading or ruling.is_injected or ruling.pattern_faults
    ]
    return sorted(shown, key=lambda ruling: -ruling.reading.score if ruling.reading else 2)


def injected_rulings(matches: Matches, turn_index: int, also: Iterable[str] = ()) -> list[Ruling]:
    """Rule on the ways that fire on a turn by any rule, and on the known ways among `also`."""
    corpus = matches.corpus
    ways = {*corpus.ways_on(matches.injected, turn_index), *(corpus.index_of.keys() & also)}
    unsorted = (ruling_on(matches, way, turn_index) for way in sorted(ways))
    return sorted(unsorted, key=lambda ruling: ruling.sort_key)


def ruling_on(matches: Matches, way: str, turn_index: int = 0) -> Ruling:
    corpus, prepared = matches.corpus, matches.prepared
    cell = corpus.index_of[way], turn_index
    reading = matches.reading(way, turn_index) if way in matches.aliases else None
    fires = reading is not None and reading.fires

    hit = None
    if prepared.outright_hits.at(*cell) or prepared.floored_hits.at(*cell):
        hit = PatternSearch([matches.turns[turn_index]]).first_hit(corpus.triggers(way))
    keyword_fires = bool(matches.keyword_fires.at(*cell))

    boosted_by = None
    if matches.injected.at(*cell) and not (fires or keyword_fires):
        boosted_by = next(
            ancestor
            for ancestor in reversed(ancestors(way))
            if ancestor in corpus.index_of
            and matches.injected.at(corpus.index_of[ancestor], turn_index)
        )

    is_near_miss = False
    if reading and not fires and not reading.excluded_because:
        shortfall = corpus.settings.semantic_fire_probability - reading.probability
        is_near_miss = 0 < shortfall <= corpus.settings.near_miss_margin

    return Ruling(
        way=way,
        reading=reading,
        regex_hit=hit,
        keyword="fires" if keyword_fires else "vetoed" if hit else None,
        boosted_by=boosted_by,
        is_near_miss=is_near_miss,
        pattern_faults=tuple(pattern_faults(corpus.triggers(way))),
    )
