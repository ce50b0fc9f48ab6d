"""alias-tui edit"""

from argparse import Namespace
from dataclasses import replace

from alias_tui.cli.loading import sound_workspace
from alias_tui.cli.output import note
from alias_tui.cli.staging import conclude, preview
from alias_tui.authoring.alias_edit import AliasEdit
from alias_tui.evaluation.changes import bar_move, prompts_of
from alias_tui.authoring.draft import Draft
from alias_tui.errors import UserError
from alias_tui.storage.alias import FIELDS, Alias
from alias_tui.storage.ways import Way


def run(arguments: Namespace) -> int:
    workspace = sound_workspace(arguments)
    way = workspace.way(arguments.way)
    workspace.layout.check_writable(way.path)
    alias = _edited(way, arguments)
    if way.alias.description.strip() and not alias.description.strip():
        note("warning: the engine does not score a way whose description is empty.")
    found = preview(
        arguments, workspace, Draft().with_edits({way.id: AliasEdit.of(way.alias, alias)})
    )
    outcome = found.outcome
    own, rivals = outcome.changes.flips(way.id), outcome.changes.flips(None, "rival")
    move = bar_move(outcome.before, outcome.after)
    keys = {
        "way": way.id,
        "gained": prompts_of(own, fires=True),
        "lost": prompts_of(own, fires=False),
        "changes": [flip.as_json() for flip in own],
        "rivals": [flip.as_json() for flip in rivals],
        "bar_move": vars(move) if move else None,
    }
    return conclude(arguments, found, keys, [*own, *rivals])


def _edited(way: Way, arguments: Namespace) -> Alias:
    given = {field: text for field in FIELDS if (text := getattr(arguments, field)) is not None}
    edit = AliasEdit.of(replace(way.alias, **{f: " ".join(t.split()) for f, t in given.items()}))
    for word in " ".join(arguments.remove).split():
        edit = _without(edit, word, way.id, arguments.everywhere)
    for word in " ".join(arguments.add).split():
        edit = edit.with_word(word)
    return edit.alias


def _without(edit: AliasEdit, word: str, way: str, everywhere: bool) -> AliasEdit:
    """From the vocabulary if it stands there, and from the description otherwise."""
    places = edit.places_of(word)
    if not places:
        raise UserError(f'"{word}" is not a word of the alias of {way}.')
    chosen = places
    if not everywhere:
        chosen = [at for at in places if edit.words[at].field == "vocabulary"] or places
        chosen = [at for at in chosen if edit.words[at].text == word] or chosen
    if len(chosen) < len(places):
        note(f'note: "{word}" lives on elsewhere in the alias; --everywhere removes that too.')
    return edit.switched(lambda at, _: at in chosen, False)
