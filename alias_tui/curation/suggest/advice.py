"""Suggestions for a way, each with the prompts that it fixes and costs."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

from alias_tui.curation.changes import Flip, column_flips
from alias_tui.curation.effects import word_effect
from alias_tui.curation.suggest.estimate import Holdout
from alias_tui.curation.suggest.search import Embed, Lesson, Step, apply, search
from alias_tui.curation.suggest.terms import Lexicon
from alias_tui.curation.wording import Wording
from alias_tui.files.alias import Alias
from alias_tui.files.decisions import Refused
from alias_tui.scoring.roles import Role
from alias_tui.scoring.scores import Scores


@dataclass(frozen=True)
class Suggestion:
    """One edit, measured on top of those before it."""

    step: Step
    alias: Alias  # With this edit and the earlier ones.
    flips: tuple[Flip, ...]

    @property
    def fixes(self) -> list[Flip]:
        return [flip for flip in self.flips if flip.is_fix]

    @property
    def costs(self) -> list[Flip]:
        return [flip for flip in self.flips if flip.is_cost]


class Adviser:
    """What the search needs of a whole workspace, worked out once for all of its ways."""

    def __init__(self, scores: Scores) -> None:
        self.holdout = Holdout(scores)
        texts = {}
        for way, column in scores.columns.items():
            # Held-back prompts stay out even of the word counts, which steer the search too.
            rows = [row for row in column.rows(Role.INTENT).tolist() if not self.holdout.held[row]]
            own = (scores.aliases[way].text, scores.workspace.ways[way].body)
            texts[way] = "\n".join((*own, *(scores.index.prompts[row] for row in rows)))
        self.lexicon = Lexicon(texts)

    def suggest(self, scores: Scores, way: str, embed: Embed | None = None) -> Iterator[Suggestion]:
        column, alias, vectors = scores.columns[way], scores.aliases[way], scores.prompt_vectors
        own, _ = self.holdout.intents(scores, way)
        lesson = Lesson(
            way=way,
            description=alias.description,
            vocabulary=tuple(alias.vocabulary.split()),
            body=scores.workspace.ways[way].body,
            intents=tuple(scores.index.prompts[row] for row in own),
            negatives=vectors[column.rows(Role.NEGATIVE, Role.QUIET)],
            foreign=vectors[self.holdout.foreign(scores, way)[0]],
            bar=scores.bar,
            refused=refused_steps(scores, way),
        )
        return measured(scores, way, search(lesson, self.lexicon, embed or scores.vectors.embed))


def measured(scores: Scores, way: str, steps: Iterable[Step]) -> Iterator[Suggestion]:
    alias = scores.aliases[way]
    for step in steps:
        before, alias = scores.column_for(way, alias), stepped(alias, [step])
        after = scores.column_for(way, alias)
        flips = column_flips(scores, way, before, after, scores.bar, scores.bar)
        yield Suggestion(step, alias, tuple(flips))


def stepped(alias: Alias, steps: Sequence[Step]) -> Alias:
    vocabulary = tuple(alias.vocabulary.split())
    for step in steps:
        vocabulary = apply(vocabulary, step)
    return replace(alias, vocabulary=" ".join(vocabulary))


def taken(wording: Wording, step: Step) -> Wording:
    return wording.with_word(step.word) if step.action == "add" else wording.without(step.word)


def refused_steps(scores: Scores, way: str) -> frozenset[Step]:
    return frozenset(
        Step("add" if decision.action == "add" else "remove", decision.word)
        for decision in scores.workspace.decisions
        if isinstance(decision, Refused) and decision.way == way
    )


def description_culprit(scores: Scores, way: str) -> str | None:
    """Names the description's word that causes most bleed. Prose is the author's to reword."""
    wording = Wording.of(scores.aliases[way])
    if not scores.tally(way).bleed:
        return None
    suspects = _likeliest_words(scores, way, wording)
    effects = [(wording.words[at].text, word_effect(scores, way, wording, at)) for at in suspects]
    bleeding = [found for found in effects if found[1].verdict == "causing bleed"]
    if not bleeding:
        return None
    word, effect = min(bleeding, key=lambda found: found[1].worth)
    return f'The description\'s "{word}" causes bleed. Without it: {effect.outcome(removing=True)}.'


def _likeliest_words(scores: Scores, way: str, wording: Wording, count: int = 3) -> list[int]:
    """Those nearest the bleeding prompts, by themselves: a word is far cheaper than an alias."""
    column = scores.columns[way]
    rows = column.rows(Role.NEGATIVE, Role.QUIET, Role.STRAY)
    bleeding = scores.prompt_vectors[rows[column.cosines[rows] >= scores.bar]]
    places = [at for at, word in enumerate(wording.words) if word.field == "description"]
    if not places or not len(bleeding):
        return []
    nearness = scores.vectors.embed([wording.words[at].text for at in places]) @ bleeding.T
    return [places[at] for at in (-nearness.mean(axis=1)).argsort()[:count]]
