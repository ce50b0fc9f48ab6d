"""alias-tui edit"""

from argparse import Namespace
from dataclasses import replace

from alias_tui.cli.loading import sound_workspace
from alias_tui.cli.output import note, print_diff, print_json, print_table, say
from alias_tui.cli.scoring import note_if_cut, scores_of
from alias_tui.curation.changes import bar_move, flips, prompts_of
from alias_tui.curation.wording import Wording
from alias_tui.errors import UserError
from alias_tui.files.alias import Alias
from alias_tui.files.saving import rewrite, save
from alias_tui.files.ways import Way
from alias_tui.text import moved


def run(arguments: Namespace) -> int:
    workspace = sound_workspace(arguments)
    way = workspace.way(arguments.way)
    alias = _edited(way, arguments)
    change = rewrite(way, alias)
    before = scores_of(arguments, workspace)
    after = before.with_aliases({way.id: alias})
    if after is not before:
        note_if_cut(after, way.id)
        if after.fit.warning and not before.fit.warning:
            note(f"warning: with this edit: {after.fit.warning}")
    crossed, move = flips(before, after, way.id), bar_move(before.bar, after)
    diff = change.diff(workspace.layout.short(way.path))
    if arguments.write:
        save([change])
    if arguments.json:
        print_json(
            {
                "way": way.id,
                "diff": diff,
                "gained": prompts_of(crossed, fires=True),
                "lost": prompts_of(crossed, fires=False),
                "changes": [flip.as_json() for flip in crossed],
                "bar_move": vars(move) if move else None,
                "written": bool(arguments.write and diff),
            }
        )
    elif diff:
        print_diff(diff)
        say()
        if crossed:
            print_table(
                ("fire", "kind", ">cosine", "prompt"),
                (
                    (
                        ("gained" if flip.fires else "lost") + " by the bar" * flip.by_bar,
                        (flip.kind, "green" if flip.is_fix else "red" * flip.is_cost),
                        f"{flip.before:.3f}→{flip.after:.3f}",
                        flip.prompt,
                    )
                    for flip in crossed
                ),
            )
        old, new = before.tally(way.id), after.tally(way.id)
        misses = f"{moved(old.misses, new.misses)} of {new.intents}" if new.intents else "n/a"
        say(f"bleed {moved(old.bleed, new.bleed)}, misses {misses}")
        if move:
            say(f"The refit moves every way's {move}")
    if not diff:
        note("Nothing changes.")
    else:
        note(f"Saved {way.path}." if arguments.write else "A preview: add --write to save it.")
    return 0


def _edited(way: Way, arguments: Namespace) -> Alias:
    alias = way.alias
    if arguments.description is not None:
        alias = replace(alias, description=" ".join(arguments.description.split()))
    wording = Wording.of(alias)
    for word in " ".join(arguments.remove).split():
        wording = _without(wording, word, way.id, arguments.everywhere)
    for word in " ".join(arguments.add).split():
        wording = wording.with_word(word)
    return wording.alias


def _without(wording: Wording, word: str, way: str, everywhere: bool) -> Wording:
    """From the vocabulary if it stands there, and from the description otherwise."""
    places = wording.places_of(word)
    if not places:
        raise UserError(f'"{word}" is not a word of the alias of {way}.')
    chosen = places
    if not everywhere:
        chosen = [at for at in places if wording.words[at].field == "vocabulary"] or places
        chosen = [at for at in chosen if wording.words[at].text == word] or chosen
    if len(chosen) < len(places):
        note(f'note: "{word}" lives on elsewhere in the alias; --everywhere removes that too.')
    return wording.switched(lambda at, _: at in chosen, False)
