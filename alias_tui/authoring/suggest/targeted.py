"""The fewest edits that stop one prompt firing a way, or make it fire."""

import itertools
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from alias_tui.authoring.alias_edit import AliasEdit, bare
from alias_tui.authoring.effects import blame, most_to_blame, variants
from alias_tui.evaluation.scores import Scores
from alias_tui.authoring.suggest.candidates import NO_DOUBT, candidates, new_phrases, removable
from alias_tui.authoring.suggest.search import clashes, still_reads
from alias_tui.authoring.suggest.search_input import Embed, SearchInput
from alias_tui.authoring.suggest.steps import Step, is_refused, stepped
from alias_tui.authoring.suggest.suggestion import EditSet, is_harmful, weight
from alias_tui.storage.alias import Alias
from alias_tui.storage.prompts import Prompt
from alias_tui.matching.reading import Reading
from alias_tui.evaluation.roles import Role
from alias_tui.text import moved

MOST_EDITS = 3

_CLAUSE_END = re.compile(r"[,;:.!?](?:\s|$)")
_LONGEST_CLAUSE = 8
_MOST_FROM_PROMPT = 100
_PHRASES_TRIED = 12
_REMOVALS_TRIED = 40
_BEAM, _OPTIONS_KEPT = 3, 10
# In the unit of a suggestion's worth, where one labelled prompt is 1.
_CLOSE_CALL_HARM = 0.5
_DOUBT_HARM = 0.5
_WORD_HARM = 0.2  # A long phrase of the prompt would fix only that prompt.


@dataclass(frozen=True)
class _Option:
    step: Step
    source: str | None = None
    is_plain: bool = False


_Options = tuple[_Option, ...]


def remedy(
    scores: Scores, given: SearchInput, prompt: Prompt, fire: bool, embed: Embed
) -> tuple[EditSet, str]:
    """The edits, which may be none, and what to tell the author."""
    way, nothing = given.way, EditSet(scores, given.way)
    before = scores.reading(way, prompt)
    if before.fires == fire:
        state = "already fires" if fire else "does not fire"
        return nothing, f"The prompt {state} this way ({before.figure:.3f})."
    if before.excluded_because:
        return nothing, f"No edit can make it fire: {before.excluded_because}."
    goal, costly = "makes it fire" if fire else "stops it", None
    for edits, after in _answers(scores, given, prompt, fire, embed):
        if edits.edits_are_sound and not is_harmful(edits.outcome):
            figures = moved(before.figure, after.figure, ".3f")
            close = ", a close call" if after.is_close else ""
            return edits, f"This edit {goal}: {figures}{close}."
        costly = costly or edits
    message = f"No edit of up to {MOST_EDITS} steps {goal}."
    if costly:
        steps = "; ".join(str(found.step) for found in costly.suggestions)
        message = (
            f"No edit of up to {MOST_EDITS} steps {goal} without harm. "
            f"This would: {steps}. It gives {costly.outcome.totals}."
        )
        if scores.index.role(way, prompt) in (Role.OTHER, Role.PANEL):
            message += " Label the prompt, and its fix will count against that."
    return nothing, message + ("" if fire else _culprit(scores, given, prompt, embed))


def _answers(
    scores: Scores, given: SearchInput, prompt: Prompt, fire: bool, embed: Embed
) -> Iterator[tuple[EditSet, Reading]]:
    """A beam search: the sets that reach the goal, by size and then least harm first."""
    way, matches = given.way, scores.on(prompt)

    def alias_of(chosen: _Options) -> Alias:
        return stepped(given.alias, (option.step for option in chosen))

    def reading_of(chosen: _Options) -> Reading:
        aliases = {way: alias_of(chosen)}
        refitted = scores.with_aliases(aliases).curve
        return matches.with_aliases(aliases).with_curve(refitted).reading(way, 0)

    options = _options(given, prompt, fire, embed)
    tried: list[_Options] = [(option,) for option in options]
    for size in range(1, MOST_EDITS + 1):
        if not tried:
            return
        embed([alias_of(chosen).text for chosen in tried])
        readings = {chosen: reading_of(chosen) for chosen in tried}
        sets = {c: _measured(scores, way, c) for c in tried if readings[c].fires == fire}
        for chosen in sorted(sets, key=lambda c: _harm(c, sets[c], readings[c])):
            yield sets[chosen], readings[chosen]
        ranked = sorted(tried, key=lambda chosen: readings[chosen].figure, reverse=fire)
        if size == 1:
            options = [option for (option,) in ranked[:_OPTIONS_KEPT]]
        # One that falls short is grown too, as those that reach the goal have proved harmful.
        beam = ranked[:_BEAM] + [chosen for chosen in ranked[_BEAM:] if chosen not in sets][:1]
        grown = (
            (*chosen, option)
            for chosen, option in itertools.product(beam, options)
            if option not in chosen
            and not any(clashes(option.step, earlier.step) for earlier in chosen)
            and still_reads(alias_of(chosen), option.step)
        )
        tried = list({frozenset(chosen): chosen for chosen in grown}.values())


def _options(given: SearchInput, prompt: Prompt, fire: bool, embed: Embed) -> list[_Option]:
    usual = [_Option(c.step, c.source, c.doubt == NO_DOUBT) for c in candidates(given, embed)]
    words = [Step("remove", word) for word in given.alias.vocabulary.split()]
    removals = [*removable(given), *(s for s in words if not is_refused(s, given.refusals))]
    phrases = _from_prompt(given, prompt) if fire else []
    additions = [option for option in usual if option.step.action == "add"]

    def nearest(steps: Iterable[Step], count: int) -> list[Step]:
        if len(found := list(dict.fromkeys(steps))) <= count:
            return found
        vectors = embed([prompt.text, *(step.text for step in found)])
        return [found[row] for row in (-vectors[1:] @ vectors[0]).argsort()[:count]]

    known = {option.step: option for option in usual}
    return [
        known.get(step) or _Option(step, prompt.text if step.action == "add" else None)
        for step in dict.fromkeys(
            [
                *nearest(removals, _REMOVALS_TRIED),
                *nearest(phrases, _PHRASES_TRIED),
                *nearest((option.step for option in additions), _PHRASES_TRIED),
            ]
        )
    ]


def _from_prompt(given: SearchInput, prompt: Prompt) -> list[Step]:
    """Its phrases, its short clauses, and its words, which are all there is in another language."""
    clauses = (found.split() for found in _CLAUSE_END.split(prompt.text.lower()))
    short = (" ".join(words) for words in clauses if 1 < len(words) <= _LONGEST_CLAUSE)
    words = (word for word in map(bare, prompt.text.split()) if given.is_new(word))
    texts = (*(phrase.text for phrase in new_phrases(given, [prompt.text])), *short, *words)
    steps = (Step("add", text) for text in texts)
    return [step for step in steps if not is_refused(step, given.refusals)][:_MOST_FROM_PROMPT]


def _measured(scores: Scores, way: str, chosen: _Options) -> EditSet:
    edits = EditSet(scores, way)
    for option in chosen:
        edits = edits.with_step(option.step, option.source)
    return edits


def _harm(chosen: _Options, edits: EditSet, after: Reading) -> float:
    """What a set fixes besides the prompt does not count for it: nobody asked for that."""
    return (
        sum(weight(found.costs) for found in edits.suggestions)
        + sum(_DOUBT_HARM for option in chosen if not option.is_plain)
        + _WORD_HARM * sum(len(option.step.text.split()) for option in chosen)
        + (_CLOSE_CALL_HARM if after.is_close else 0)
    )


def _culprit(scores: Scores, given: SearchInput, prompt: Prompt, embed: Embed) -> str:
    edit = AliasEdit.of(given.alias)
    embed([alias.text for alias in variants(edit)])
    blames = blame(scores, given.way, edit, prompt)
    worst = most_to_blame([found for found in blames if found.word.field == "description"], 1)
    return "".join(
        f' The description\'s "{found.word.text}" is to blame: without it the prompt scores '
        f"{found.reading.figure:.3f}."
        for found in worst
    )
