"""One suggested edit: what it says, what taking it does, and how a refusal of it is kept."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Literal

from alias_tui.authoring.alias_edit import AliasEdit, Word, bare
from alias_tui.storage.alias import Alias, Field
from alias_tui.storage.decisions import Decision, Refused

DASHES = ("—", "–", "-", "--")
_PAUSES = ",;:."


@dataclass(frozen=True)
class Step:
    """A word, a phrase or a clause, which is taken or refused whole."""

    action: Literal["add", "remove"]
    text: str
    field: Field = "vocabulary"

    def __str__(self) -> str:
        if self.field == "vocabulary":
            return f'{self.action} "{self.text}"'
        if self.action == "add":
            return f'add "{self.text}" to the description'
        return f'drop "{self.text}" from the description'


def taken(edit: AliasEdit, step: Step) -> AliasEdit:
    """`edit` with the step. One that is already taken, or no longer applies, changes nothing."""
    if step.action == "add":
        return _added(edit, step)
    if not (runs := _runs(edit, step, on=True)):
        return edit
    if step.field == "description":
        return _dropped(edit, runs[0])
    # A phrase that was taken earlier keeps its words, if the saved vocabulary has them too.
    saved = [run for run in runs if not edit.words[run[0]].added]
    places = {at for run in saved or runs for at in run}
    return edit.switched(lambda at, _: at in places, False)


def stepped(alias: Alias, steps: Iterable[Step]) -> Alias:
    edit = AliasEdit.of(alias)
    for step in steps:
        edit = taken(edit, step)
    return edit.alias


def refusal(way: str, step: Step) -> Refused:
    return Refused(way, step.action, step.text)


def refusals_of(decisions: Iterable[Decision], way: str) -> tuple[Refused, ...]:
    return tuple(found for found in decisions if isinstance(found, Refused) and found.way == way)


def is_refused(step: Step, refusals: Iterable[Refused]) -> bool:
    """A refusal holds for both fields, and for any longer phrase that would bring it back."""
    text = f" {' '.join(_keys(step.text))} "
    return any(
        found.action == step.action and f" {' '.join(_keys(found.word))} " in text
        for found in refusals
    )


def _keys(text: str) -> list[str]:
    return [bare(word) for word in text.split()]


def _runs(edit: AliasEdit, step: Step, *, on: bool) -> list[Sequence[int]]:
    """Where the step's words stand in a row, among those that are on or those that are off."""
    places = [at for at, w in enumerate(edit.words) if w.field == step.field and w.on == on]
    keys, wanted = [bare(edit.words[at].text) for at in places], _keys(step.text)
    starts = (n for n in range(len(keys)) if wanted and keys[n : n + len(wanted)] == wanted)
    return [places[start : start + len(wanted)] for start in starts]


def _added(edit: AliasEdit, step: Step) -> AliasEdit:
    if _runs(edit, step, on=True):
        return edit
    unbroken = (run for run in _runs(edit, step, on=False) if run[-1] - run[0] < len(run))
    if run := next(unbroken, ()):
        return edit.switched(lambda at, _: at in run, True)
    end = len(edit.words)
    if step.field == "description":
        end = sum(word.field == "description" for word in edit.words)
    new = (Word(step.field, text, added=True) for text in step.text.split())
    return replace(edit, words=(*edit.words[:end], *new, *edit.words[end:]))


def _dropped(edit: AliasEdit, run: Sequence[int]) -> AliasEdit:
    """Without the run, and with the punctuation around it mended."""
    prose = [at for at, word in enumerate(edit.words) if word.on and word.field == "description"]
    earlier, later = [at for at in prose if at < run[0]], [at for at in prose if at > run[-1]]
    ending, off = _ending(edit.words[run[-1]].text), set(run)
    ends_clause = not later or edit.words[later[0]].text in DASHES or ending not in ("", ",")
    if earlier and ends_clause and edit.words[earlier[-1]].text in DASHES:
        off.add(earlier.pop())
    elif later and not earlier and edit.words[later[0]].text in DASHES:
        off.add(later[0])
    edit = edit.switched(lambda at, _: at in off, False)
    if not earlier:
        return edit
    at, text = earlier[-1], edit.words[earlier[-1]].text
    is_pair = sum(edit.words[at].text.endswith(",") for at in earlier) == 1
    if ends_clause:
        mended = text.rstrip(_PAUSES) + (ending if later else ending.strip(",;:"))
    elif is_pair and edit.words[later[0]].text in ("and", "or"):  # "a, b, and c" is "a and c".
        mended = text.removesuffix(",")
    else:
        mended = text if _ending(text) or text in DASHES else text + ending
    if mended == text:
        return edit
    pair = (replace(edit.words[at], on=False), Word("description", mended, added=True))
    return replace(edit, words=(*edit.words[:at], *pair, *edit.words[at + 1 :]))


def _ending(word: str) -> str:
    return word[len(word.rstrip(_PAUSES)) :]
