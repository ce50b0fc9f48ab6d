"""A small workspace and made transcripts, for tests of replay on the bag-of-words encoder."""

import os

from alias_tui.project.reviewing import TranscriptSource
from tests.files import write_rows, write_way
from tests.storage.transcripts.rows import bash, user

BRANCHING = "git/branching"
DEPLOY = "ops/deploy"
TESTING = "code/testing"


def write_ways(root):
    write_way(root, BRANCHING, "branch naming", "git branch checkout")
    write_way(root, DEPLOY, "deploy release", "production rollout", "commands: ^kubectl\n")
    write_way(root, TESTING, "unit tests", "pytest coverage", "pattern: flaky\n")
    return root


def write_transcript(folder, name, texts, modified=None):
    """Write a turn for each text. A text that starts with `$ ` is a command."""
    rows = [
        bash(text[2:], uuid=f"{name}-{number}")
        if text.startswith("$ ")
        else user(text, uuid=f"{name}-{number}")
        for number, text in enumerate(texts)
    ]
    path = write_rows(folder / f"{name}.jsonl", rows)
    if modified:
        os.utime(path, (modified, modified))
    return path


def traffic_in(project, *paths):
    return project.read_traffic(TranscriptSource(tuple(map(str, paths))))


def replay_of(project, folder, texts):
    return project.replay_saved(traffic_in(project, write_transcript(folder, "talk", texts)))


def unlike_texts(count, shared_words=""):
    """Make texts that are no near-repeats of each other, whatever few words they share."""
    return [f"{shared_words} a{number} b{number} c{number}".strip() for number in range(count)]


def without_word(project, way, word):
    word_index = project.edit_of(way).indices_of(word)[-1]
    return project.with_draft(project.toggle_word(way, word_index, everywhere=True).draft)
