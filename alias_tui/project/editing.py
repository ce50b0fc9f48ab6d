"""Use cases that change ways. Each gives a change that can be staged in the draft or applied."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from msgspec import Struct

from alias_tui.authoring.alias_edit import AliasEdit, bare
from alias_tui.authoring.draft import Draft
from alias_tui.authoring.held_back import is_held_back
from alias_tui.authoring.splitting import review_handover, with_split
from alias_tui.errors import UserError
from alias_tui.evaluation.bleed import find_pair
from alias_tui.evaluation.flips import Shift
from alias_tui.evaluation.outcome import Outcome
from alias_tui.evaluation.roles import Role
from alias_tui.matching.regexes import regex_fault
from alias_tui.model.edits import (
    MoveWay,
    NewWay,
    Operation,
    Reassign,
    SetAlias,
    SetBody,
    SetPattern,
)
from alias_tui.model.problem import Problem
from alias_tui.model.turn import Turn
from alias_tui.model.way import Alias, PatternKey, Way
from alias_tui.project.calibrating import CalibratingUseCases
from alias_tui.project.change import Change
from alias_tui.project.inputs import read_input
from alias_tui.storage.formats.candidates import parse_candidates
from alias_tui.text import counted


class WayRewrite(Struct, frozen=True):
    """A rewrite of one way replaces fields first, and then removes and adds words."""

    description: str | None = None
    vocabulary: str | None = None
    remove: Sequence[str] = ()
    add: Sequence[str] = ()
    everywhere: bool = False  # A word is removed from both fields, and not just the vocabulary.
    pattern: str | None = None  # An empty regex removes the line.
    commands: str | None = None
    body: str | None = None


class CandidateOutcome(Struct, frozen=True):
    """How one candidate alias does on all turns, and on those that `show --brief` holds back."""

    line: int
    alias: Alias
    outcome: Outcome
    held_back: Shift

    @property
    def shown_net(self) -> float:
        return round(self.outcome.net - self.held_back.net, 9)

    @property
    def is_overfitted(self) -> bool:
        """Whether the candidate gains on the evidence that was shown, and loses on the rest."""
        return self.shown_net > 0 > self.held_back.net


class EditingUseCases(CalibratingUseCases):
    """These build on the calibrating use cases, because `compare` can hold the bar still."""

    def save(self) -> Change:
        """Give the whole draft as one change, which `apply` then writes."""
        if self.staged.refused or self.clashes:
            raise UserError("Some staged edits clash with the files on disk. Settle those first.")
        # A draft with no operations holds only edits of aliases, one for each way.
        noun = "change" if self.draft.operations else "way"
        return self.change_to(f"save {counted(len(self.draft), noun)}", self.draft)

    def set_aliases(self, name: str, edits: Mapping[str, AliasEdit | None]) -> Change:
        """Put edits of aliases into the draft. None puts a way's alias back to what is saved."""
        return self.change_to(name, self.draft.with_edits(edits))

    def draft_with_alias(self, way: str, edit: AliasEdit) -> Draft:
        """Give the draft with a typed alias, even for a way that has none yet."""
        if way in self.workspace.unscored:
            is_alias = bool(edit.alias.description)
            return self.draft.with_operations(SetAlias(way, edit.alias)) if is_alias else self.draft
        return self.draft.with_edits({way: edit})

    def toggle_word(self, way: str, word_index: int, *, everywhere: bool = False) -> Change:
        edit = self.edit_of(way)
        toggled = edit.toggled_everywhere(word_index) if everywhere else edit.toggled(word_index)
        return self.set_aliases(f'toggle "{edit.words[word_index].text}" in {way}', {way: toggled})

    def move_word(self, source: str, word_index: int, target: str) -> Change:
        """Switch a word off in one way, and add it to another way's vocabulary."""
        edit = self.edit_of(source)
        if word_index >= len(edit.words) or not edit.words[word_index].is_on:
            raise UserError("Only a word that is switched on can be moved.")
        word = edit.words[word_index]
        # Prose brings its commas and capitals, which have no place in a vocabulary.
        text = word.text if word.field == "vocabulary" else bare(word.text)
        edits = {source: edit.toggled(word_index), target: self.edit_of(target).with_word(text)}
        return self.set_aliases(f'move "{text}" from {source} to {target}', edits)

    def revert_way(self, way: str) -> Change:
        """Drop the draft's edits of a way's alias, regexes and body."""
        rewrites = [
            operation
            for operation in self.draft.operations
            if isinstance(operation, SetAlias | SetPattern | SetBody) and operation.way == way
        ]
        draft = self.draft.without_operations(*rewrites).with_edits({way: None})
        return self.change_to(f"revert {way}", draft)

    def edit(self, name: str, rewrite: WayRewrite) -> Change:
        """Change a way's alias, regexes or body. An unscored way can be given an alias."""
        way = self.workspace.any_way(name)
        self.layout.check_writable(way.path)
        is_scored = way.id in self.workspace.ways
        current = self.draft.edit_of(way)
        alias, notes = _rewritten_alias(way.id, current.alias, rewrite)
        if current.alias.description.strip() and not alias.description.strip():
            notes.append("The engine does not score a way whose description is empty.")
        reason = self.scorer.matcher.switched_off(self.workspace).get(way.id)
        if reason:
            notes.append(f"{way.id} never fires here, and is not in the totals: {reason}.")

        draft = self.draft.with_operations(*_text_operations(way, rewrite))
        if is_scored and alias != current.alias:
            draft = draft.with_edits({way.id: AliasEdit.of(current.base, alias)})
        elif alias != current.alias:
            if not alias.description:
                raise UserError(f"{way.id} has no alias yet, so it needs a description.")
            draft = draft.with_operations(SetAlias(way.id, alias))
        return self.change_to(f"edit {way.id}", draft, notes)

    def new_way(self, way: str, description: str, vocabulary: str, body: str = "") -> Change:
        return self._operate(NewWay(way, Alias.tidied(description, vocabulary), body))

    def move_way(self, old: str, new: str) -> Change:
        """Move a way and its children, with everything that refers to them."""
        return self._operate(MoveWay(old.rstrip("/"), new.rstrip("/")))

    def split_way(
        self,
        name: str,
        new_way: str,
        description: str,
        words: Sequence[str] = (),
        intents: Sequence[Turn] = (),
    ) -> Change:
        """Make a new way of some words and intents of another.

        A reviewed turn that wants the source goes to the new way if it is nearer to the new alias.
        """
        source = self.workspace.way(name)
        turns = self._intents_named(source.id, intents)
        draft = with_split(self.draft, source, new_way, description, words, turns)
        change = self.change_to(f"split {new_way} off {source.id}", draft)
        if not any(source.id in review.named_ways for review in self.workspace.reviews):
            return change
        handover = review_handover(self.with_draft(draft).scores, source.id, new_way)
        return self.change_to(change.name, draft.with_operations(handover))

    def reassign(self, source_name: str, target_name: str, turns: Sequence[Turn] = ()) -> Change:
        """Give intents to another way. With none named, it gets all of those that bleed into it."""
        source, target = self.workspace.way(source_name).id, self.workspace.way(target_name).id
        if not turns:
            pair = find_pair(self.scores, source, target)
            if pair is None:
                raise UserError(f"No intent of {source} bleeds into {target}. Name the prompts.")
            turns = [crossing.turn for crossing in pair.crossings]
        return self._operate(Reassign(source, target, self._intents_named(source, turns)))

    def read_candidates(self, way: str, path: Path) -> tuple[dict[int, Alias], list[Problem]]:
        """Read candidate aliases by their line. A field that a line leaves out stays as it is."""
        text, name = read_input(path)
        return parse_candidates(text, name, self.edit_of(way).alias)

    def compare(
        self, way: str, candidates: Mapping[int, Alias], *, hold_bar: bool = False
    ) -> Iterator[CandidateOutcome]:
        """Score candidate aliases one at a time. Sorting by `outcome.rank` puts the best first.

        With `hold_bar`, each is scored with the labels in the fit that keep the bar where it is.
        """
        self.scorer.embedder.prepare([alias.text for alias in candidates.values()], shareable=True)
        base = self.edit_of(way).base
        for line, alias in candidates.items():
            drafted = self.with_draft(self.draft.with_edits({way: AliasEdit.of(base, alias)}))
            outcome = drafted.hold_bar().change.outcome if hold_bar else drafted.outcome
            yield CandidateOutcome(line, alias, outcome, outcome.changes.shift_on(is_held_back))

    def take_candidate(self, way: str, alias: Alias) -> Change:
        return self.edit(way, WayRewrite(alias.description, alias.vocabulary))

    def intents_of(self, way: str) -> list[Turn]:
        return self.scores.probes.table.turns_of(way, Role.INTENT)

    def _operate(self, operation: Operation) -> Change:
        return self.change_to(str(operation), self.draft.with_operations(operation))

    def _intents_named(self, way: str, named: Sequence[Turn]) -> tuple[Turn, ...]:
        """Find the intents that a user means. A bare text also names intents that have a reply."""
        labels = self.workspace.labels.items()
        intents = [turn for (turn, owner), probe in labels if owner == way and probe.label == 1]
        meant = []
        for turn in named:
            namesakes = [intent for intent in intents if Turn(intent.text) == turn]
            meant += [turn] if turn in intents or not namesakes else namesakes
        return tuple(dict.fromkeys(meant))


def _rewritten_alias(way: str, alias: Alias, rewrite: WayRewrite) -> tuple[Alias, list[str]]:
    if rewrite.description is not None:
        alias = replace(alias, description=" ".join(rewrite.description.split()))
    if rewrite.vocabulary is not None:
        alias = replace(alias, vocabulary=" ".join(rewrite.vocabulary.split()))
    edit, notes = AliasEdit.of(alias), []
    for word in " ".join(rewrite.remove).split():
        occurrences = edit.indices_of(word)
        if not occurrences:
            raise UserError(f'"{word}" is not a word of the alias of {way}.')
        chosen = occurrences if rewrite.everywhere else _best_occurrences(edit, word)
        if len(chosen) < len(occurrences):
            notes.append(
                f'"{word}" is still elsewhere in the alias; --everywhere removes that too.'
            )
        edit = edit.switched(chosen, is_on=False)
    for word in " ".join(rewrite.add).split():
        edit = edit.with_word(word)
    return edit.alias, notes


def _best_occurrences(edit: AliasEdit, word: str) -> list[int]:
    """Choose where to remove a word: from the vocabulary if it is there, and as spelt if it is."""
    indices = edit.indices_of(word)
    indices = [index for index in indices if edit.words[index].field == "vocabulary"] or indices
    return [index for index in indices if edit.words[index].text == word] or indices


def _text_operations(way: Way, rewrite: WayRewrite) -> list[Operation]:
    operations: list[Operation] = []
    regexes: dict[PatternKey, str | None] = {
        "pattern": rewrite.pattern,
        "commands": rewrite.commands,
    }
    for key, regex in regexes.items():
        if regex is None or regex.strip() == (way.triggers[key] or ""):
            continue
        fault = regex_fault(regex.strip())
        if fault:
            raise UserError(f"The engine could not compile that {key}: {fault}.")
        operations.append(SetPattern(way.id, key, regex.strip()))
    if rewrite.body is not None and rewrite.body != way.last_file.body:
        operations.append(SetBody(way.id, rewrite.body))
    return operations
