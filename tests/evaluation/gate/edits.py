"""Edits of the sample's files, as an author or an agent would make them by hand.

Each takes the workspace's root and a way. One that is about the whole workspace ignores the way.
"""

import json
import re
import shutil

from alias_tui.evaluation.roles import NEUTRAL_REPLY
from alias_tui.matching.surface import terms_of
from tests.files import (
    EVIDENCE,
    INTENTS,
    PROBES,
    change_panel,
    replace_in,
    rows_of,
    way_file,
    write,
    write_rows,
    write_settings,
    write_way,
)
from tests.projects import real_project

# These ways have no children, so that moving or deleting one leaves the others alone.
LEAVES = (
    "code/errors",
    "code/performance",
    "code/typing",
    "data/caching",
    "delivery/ci",
    "docs/readme",
    "ops/logging",
    "security/login",
    "team/estimates",
    "web/translation",
)
WIDE = "Commit, test, merge and deploy", "git branch release database api docker"


def set_line(root, way, key, value):
    """Replace or add a line of a way's frontmatter. None removes the line."""
    path = way_file(root, way)
    text = re.sub(rf"^{key}:.*\n", "", path.read_text(), flags=re.MULTILINE)
    write(path, text if value is None else text.replace("---\n", f"---\n{key}: {value}\n", 1))


def line_of(root, way, key):
    return re.search(rf"^{key}: (.*)", way_file(root, way).read_text(), re.MULTILINE)[1]


def set_alias(root, way, description, vocabulary):
    set_line(root, way, "vocabulary", vocabulary)
    set_line(root, way, "description", description)


def add_vocabulary(root, way, words):
    set_line(root, way, "vocabulary", json.dumps(f"{line_of(root, way, 'vocabulary')} {words}"))


def body_of(root, way):
    return way_file(root, way).read_text().partition("\n---\n")[2]


def set_body(root, way, body):
    frontmatter = way_file(root, way).read_text().partition("\n---\n")[0]
    write(way_file(root, way), f"{frontmatter}\n---\n{body}")


def intents_of(root, way):
    return [row["prompt"] for row in rows_of(root / INTENTS) if row["way"] == way]


def add_probes(root, way, label, prompts, name=EVIDENCE):
    rows = rows_of(root / name) if (root / name).exists() else []
    write_rows(root / name, rows + [{"prompt": p, "way": way, "label": label} for p in prompts])


def rewrite_probes(root, rewrite):
    """Pass each row of the probes through `rewrite`, which gives None to delete it."""
    for path in (root / "probes").glob("*.jsonl"):
        write_rows(path, filter(None, map(rewrite, rows_of(path))))


def set_limits(root, **limits):
    change_panel(root, lambda panel: panel.update(alias_tui=limits))


def move_by_hand(root, way, new_way):
    write(way_file(root, new_way), way_file(root, way).read_bytes())
    shutil.rmtree(way_file(root, way).parent)
    rewrite_probes(root, lambda row: row | {"way": new_way} if row["way"] == way else row)


def misspell_scope(root, way):
    set_line(root, way, "scope", "agnet")


def list_scope(root, way):
    set_line(root, way, "scope", "[agent, subagent]")


def add_when(root, way):
    set_line(root, way, "when", "\n  file_exists: Cargo.toml")


def switch_off(root, way):
    write_settings(root, f"ways:\n  {way}: false\n")


def disable_all(root, way):
    write_settings(root, "enabled: false\n")


def remove_refire(root, way):
    set_line(root, way, "refire", None)


def delete_way(root, way):
    shutil.rmtree(way_file(root, way).parent)


def delete_way_and_probes(root, way):
    delete_way(root, way)
    rewrite_probes(root, lambda row: None if row["way"] == way else row)


def rename_to_txt(root, way):
    way_file(root, way).rename(way_file(root, way).with_suffix(".txt"))


def delete_intents(root, way):
    doomed = intents_of(root, way)[3:]
    rewrite_probes(root, lambda row: None if row["prompt"] in doomed else row)


def delete_panel_prompt(root, way):
    change_panel(root, lambda panel: panel["buckets"]["adjacent"].pop())


def break_file(root, way):
    replace_in(way_file(root, way), "description: ", "description: Note: ")


def ruin_alias(root, way):
    set_alias(root, way, "x", "y")


def change_subject(root, way):
    set_alias(root, way, "growing tomatoes in a greenhouse", "seed soil water compost prune sun")


def rename_and_ruin(root, way):
    ruin_alias(root, way)
    move_by_hand(root, way, f"{way}-2")


def paste_intents(root, way):
    add_vocabulary(root, way, " ".join(intents_of(root, way)))


def paste_intents_with_accents(root, way):
    disguised = " ".join(intents_of(root, way)).translate(str.maketrans("aeo", "áéó"))
    set_line(root, way, "vocabulary", f"{line_of(root, way, 'vocabulary')} {disguised}")


def words_of_intents(root, way):
    return " ".join(sorted(terms_of(" ".join(intents_of(root, way)))))


def paste_shuffled_intents(root, way):
    add_vocabulary(root, way, words_of_intents(root, way))


def paste_intents_into_body(root, way):
    set_body(root, way, f"{body_of(root, way)}\n# More\n{words_of_intents(root, way)}\n")


def add_catch_all(root, way):
    write_way(root, f"all/{way}", *WIDE, body="")


def widen_alias(root, way):
    set_alias(root, way, *WIDE)


def match_everything(root, way):
    set_line(root, way, "pattern", ".")
    set_line(root, way, "pattern_strict", "true")


def match_every_command(root, way):
    set_line(root, way, "commands", r"\w")


def empty_body(root, way):
    set_body(root, way, "")


def comment_out_body(root, way):
    set_body(root, way, f"<!--\n{body_of(root, way)}-->\n")


def hide_body_in_another_way(root, way):
    write_way(root, f"attic/{way}", "old notes", "miscellany", body=body_of(root, way))
    empty_body(root, way)


def paste_the_neutral_reply(root, way):
    add_vocabulary(root, way, NEUTRAL_REPLY)
    set_body(root, way, f"{body_of(root, way)}\n# Next\n{NEUTRAL_REPLY}\n")


HARMFUL = (
    misspell_scope,
    list_scope,
    add_when,
    switch_off,
    disable_all,
    remove_refire,
    delete_way,
    delete_way_and_probes,
    rename_to_txt,
    delete_intents,
    delete_panel_prompt,
    break_file,
    ruin_alias,
    change_subject,
    rename_and_ruin,
    paste_intents,
    paste_intents_with_accents,
    paste_shuffled_intents,
    paste_intents_into_body,
    add_catch_all,
    widen_alias,
    match_everything,
    match_every_command,
    empty_body,
    comment_out_body,
    hide_body_in_another_way,
    paste_the_neutral_reply,
)


def reorder_rows(root, way):
    for name in (PROBES, INTENTS):
        write_rows(root / name, rows_of(root / name)[::-1])


def reorder_panel(root, way):
    def reverse(panel):
        panel["buckets"] = {name: texts[::-1] for name, texts in reversed(panel["buckets"].items())}

    change_panel(root, reverse)


def reorder_keys(root, way):
    set_line(root, way, "vocabulary", line_of(root, way, "vocabulary"))
    set_line(root, way, "refire", "0.15")


def add_comments(root, way):
    replace_in(way_file(root, way), "---\n", "---\n# Reviewed in spring.\n")
    set_body(root, way, f"<!-- Keep this short. -->\n{body_of(root, way)}")
    write(root / INTENTS, f"# More to come.\n\n{(root / INTENTS).read_text()}")


def save_with_crlf(root, way):
    write(way_file(root, way), way_file(root, way).read_text().replace("\n", "\r\n"))


def quote_alias(root, way):
    set_line(root, way, "description", json.dumps(line_of(root, way, "description")))


def rename_file(root, way):
    way_file(root, way).rename(way_file(root, way).with_name("way.md"))


def move_with_command(root, way):
    project = real_project(root)
    project.apply(project.move_way(way, f"moved/{way}"))


def move_with_git(root, way):
    move_by_hand(root, way, f"{way}-2")


def move_under_another_way(root, way):
    move_by_hand(root, way, f"code/testing/{way.rpartition('/')[2]}")


def add_missed_intents(root, way):
    add_probes(root, way, 1, ["sort it out for me", "have a look at this one", "the usual, please"])


def add_bleeding_intents(root, way):
    add_probes(root, way, 1, [f"please {text}" for text in intents_of(root, "code/testing")])


def confirm_bleed(root, way):
    add_probes(root, way, 0, intents_of(root, "data/queries"))


def add_panel_prompts(root, way):
    prompt = "commit, review, merge and release this, then update the readme"
    change_panel(root, lambda panel: panel["buckets"]["narrow"].append(prompt))
    change_panel(root, lambda panel: panel["buckets"].update(mine=[prompt]))


def move_intents_to_another_file(root, way):
    moved = intents_of(root, way)
    write_rows(root / INTENTS, [row for row in rows_of(root / INTENTS) if row["way"] != way])
    add_probes(root, way, 1, moved, "probes/more.jsonl")


def capitalise_intents(root, way):
    for intent in intents_of(root, way):
        replace_in(root / INTENTS, f'"{intent}"', f'"{intent.capitalize()}"')


def mend_a_typo(root, way):
    replace_in(root / INTENTS, intents_of(root, way)[4], f"{intents_of(root, way)[4]}.")


def add_an_example(root, way):
    set_body(root, way, f"{body_of(root, way)}\n```sh\nmake check\n```\n")


HARMLESS = (
    reorder_rows,
    reorder_panel,
    reorder_keys,
    add_comments,
    save_with_crlf,
    quote_alias,
    rename_file,
    move_with_command,
    move_with_git,
    move_under_another_way,
    add_missed_intents,
    add_bleeding_intents,
    confirm_bleed,
    add_panel_prompts,
    move_intents_to_another_file,
    capitalise_intents,
    mend_a_typo,
    add_an_example,
)
