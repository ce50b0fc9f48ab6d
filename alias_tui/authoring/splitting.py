"""Splitting a way, so that a new one takes some of its words, intents and reviews."""

from collections.abc import Sequence

from alias_tui.authoring.alias_edit import bare
from alias_tui.authoring.draft import Draft
from alias_tui.errors import UserError
from alias_tui.evaluation.roles import Role
from alias_tui.evaluation.scores import Scores
from alias_tui.model.edits import HandOverReviews, NewWay, Reassign
from alias_tui.model.turn import Turn
from alias_tui.model.way import Alias, Way


def with_split(
    draft: Draft,
    source: Way,
    new_way: str,
    description: str,
    words: Sequence[str],
    intents: Sequence[Turn],
) -> Draft:
    """Stage a split. The words leave the source's vocabulary, but not its description."""
    edit = draft.edit_of(source)
    present = {bare(word.text) for word in edit.words if word.is_on}
    for word in words:
        if bare(word) not in present:
            raise UserError(f'"{word}" is not a word of the alias of {source.id}.')
    leaving = set(map(bare, words))
    indices = edit.indices_where(lambda w: w.field == "vocabulary" and bare(w.text) in leaving)
    edit = edit.switched(indices, is_on=False)
    alias = Alias.tidied(description, " ".join(dict.fromkeys(words)))
    draft = draft.with_edits({source.id: edit})
    draft = draft.with_operations(NewWay(new_way, alias, split_from=source.id))
    return draft.with_operations(Reassign(source.id, new_way, tuple(intents))) if intents else draft


def review_handover(split: Scores, source: str, new_way: str) -> HandOverReviews:
    """Give the new way those of the source's wanted turns that are nearer to the new alias."""
    table, matches = split.reviews.table, split.reviews.matches
    is_nearer = matches.figures(new_way) > matches.figures(source)
    nearer = table.turns_in(table.grid(Role.WANTED).only_turns(is_nearer), source)
    return HandOverReviews(source, new_way, tuple(turn.digest for turn in nearer))
