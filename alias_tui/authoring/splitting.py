"""Splitting a way: a new one takes some of its words and intents."""

from collections.abc import Sequence

from alias_tui.authoring.alias_edit import bare
from alias_tui.authoring.draft import Draft
from alias_tui.errors import UserError
from alias_tui.storage.alias import Alias
from alias_tui.storage.operations import NewWay, Reassign
from alias_tui.storage.prompts import Prompt
from alias_tui.storage.ways import Way


def with_split(
    draft: Draft,
    source: Way,
    new: str,
    description: str,
    words: Sequence[str],
    intents: Sequence[Prompt],
) -> Draft:
    """The words leave the source's vocabulary. Its description is prose, and stays."""
    edit = draft.edit_of(source)
    present = {bare(word.text) for word in edit.words if word.on}
    if stranger := next((word for word in words if bare(word) not in present), None):
        raise UserError(f'"{stranger}" is not a word of the alias of {source.id}.')
    leaving = set(map(bare, words))
    edit = edit.switched(lambda _, w: w.field == "vocabulary" and bare(w.text) in leaving, False)
    alias = Alias.tidied(description, " ".join(dict.fromkeys(words)))
    draft = draft.with_edits({source.id: edit}).with_operation(NewWay(new, alias))
    return draft.with_operation(Reassign(source.id, new, tuple(intents))) if intents else draft
