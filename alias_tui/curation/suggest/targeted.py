"""The smallest vocabulary edit that stops one prompt firing a way, or makes it fire."""

from dataclasses import dataclass

from alias_tui.curation.changes import column_flips
from alias_tui.curation.effects import STRAY_WEIGHT, Blame, blame, most_to_blame
from alias_tui.curation.suggest.advice import Suggestion, measured, refused_steps, stepped
from alias_tui.curation.suggest.search import Embed, Step
from alias_tui.curation.suggest.terms import Lexicon
from alias_tui.curation.wording import Wording
from alias_tui.scoring.roles import Role
from alias_tui.scoring.scores import Scores

MOST_EDITS = 3
_TERMS_TRIED = 20
_BEAM, _STEPS_KEPT = 3, 10
_CLOSE_CALL_HARM = 0.5

Steps = tuple[Step, ...]


@dataclass(frozen=True)
class Remedy:
    before: float
    after: float
    suggestions: tuple[Suggestion, ...]  # None at all if no edit helps or none is needed.
    culprit: Blame | None  # The description's word that holds the prompt on the wrong side.
    message: str


def remedy(
    scores: Scores,
    way: str,
    prompt: str,
    *,
    fire: bool,
    lexicon: Lexicon,
    embed: Embed | None = None,
) -> Remedy:
    before = scores.cosine(prompt, way)
    if scores.curve.fires(before) == fire:
        state = "already fires" if fire else "does not fire"
        return Remedy(before, before, (), None, f"The prompt {state} this way ({before:.3f}).")
    steps = _smallest_edit(scores, way, prompt, fire, lexicon, embed or scores.vectors.embed)
    after = scores.cosine(prompt, way, stepped(scores.aliases[way], steps))
    culprit = None if fire else _culprit(scores, way, prompt, before)
    goal = "makes it fire" if fire else "stops it"
    message = f"No edit of up to {MOST_EDITS} vocabulary words {goal}."
    if steps:
        close = ", a close call" if scores.curve.is_close(after) else ""
        message = f"This edit {goal}: {before:.3f}→{after:.3f}{close}."
    if culprit and (not steps or not scores.curve.fires(culprit.cosine_without)):
        message += (
            f' The description\'s "{culprit.word.text}" is to blame: without it the prompt '
            f"scores {culprit.cosine_without:.3f}."
        )
    return Remedy(before, after, tuple(measured(scores, way, steps)), culprit, message)


def _smallest_edit(
    scores: Scores, way: str, prompt: str, fire: bool, lexicon: Lexicon, embed: Embed
) -> Steps:
    """A beam search by size, so that the first size with an answer is the smallest found."""
    alias = scores.aliases[way]
    options = _options(scores, way, prompt, fire, lexicon)
    edits: list[Steps] = [(step,) for step in options]
    for size in range(1, MOST_EDITS + 1):
        embed([stepped(alias, edit).text for edit in edits])
        cosines = {edit: scores.cosine(prompt, way, stepped(alias, edit)) for edit in edits}
        if answers := [edit for edit in edits if scores.curve.fires(cosines[edit]) == fire]:
            return min(answers, key=lambda edit: _harm(scores, way, edit, cosines[edit], fire))
        ranked = sorted(edits, key=cosines.__getitem__, reverse=fire)
        if size == 1:
            options = [step for (step,) in ranked[:_STEPS_KEPT]]
        grown = ((*edit, step) for edit in ranked[:_BEAM] for step in options if step not in edit)
        edits = list({frozenset(edit): edit for edit in grown}.values())
    return ()


def _options(scores: Scores, way: str, prompt: str, fire: bool, lexicon: Lexicon) -> list[Step]:
    alias = scores.aliases[way]
    intents = [scores.index.prompts[row] for row in scores.columns[way].rows(Role.INTENT)]
    body = scores.workspace.ways[way].body
    terms = lexicon.terms(way, alias.text, body, [*intents, prompt] if fire else intents)
    if fire and terms:
        # A term that merely repeats the prompt is fine here: it is still one of the way's field.
        nearness = scores.vectors.embed(terms) @ scores.vectors.embed([prompt])[0]
        terms = [terms[at] for at in (-nearness).argsort()]
    removals = [Step("remove", word) for word in dict.fromkeys(alias.vocabulary.split())]
    additions = [Step("add", term) for term in terms[:_TERMS_TRIED]]
    refused = refused_steps(scores, way)
    return [step for step in (*removals, *additions) if step not in refused]


def _harm(scores: Scores, way: str, edit: Steps, cosine: float, fire: bool) -> tuple[float, float]:
    after = scores.column_for(way, stepped(scores.aliases[way], edit))
    harm = _CLOSE_CALL_HARM * scores.curve.is_close(cosine)
    for flip in column_flips(scores, way, scores.columns[way], after, scores.bar, scores.bar):
        harm += flip.is_cost * (STRAY_WEIGHT if flip.role is Role.STRAY else 1)
    return harm, -cosine if fire else cosine


def _culprit(scores: Scores, way: str, prompt: str, cosine: float) -> Blame | None:
    blames = blame(scores, way, Wording.of(scores.aliases[way]), prompt)
    worst = most_to_blame([b for b in blames if b.word.field == "description"], cosine, 1)
    return worst[0] if worst else None
