"""A small workspace and made transcripts, for tests of replay on the bag-of-words encoder."""

import functools
import os

from alias_tui.project.reviewing import TranscriptSource
from tests.encoders import FakeEncoder
from tests.files import write_rows, write_way
from tests.storage.transcripts.rows import bash, user

BRANCHING = "git/branching"
DEPLOY = "ops/deploy"
TESTING = "code/testing"
WAYS = {
    BRANCHING: ("branch naming", "git branch checkout", ""),
    DEPLOY: ("deploy release", "production rollout", "commands: ^kubectl\n"),
    TESTING: ("unit tests", "pytest coverage", "pattern: flaky\n"),
}


def write_ways(root):
    for way, fields in WAYS.items():
        write_way(root, way, *fields)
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
    words = _words_of_no_way()
    return [" ".join([*shared_words.split(), *words[3 * n : 3 * n + 3]]) for n in range(count)]


@functools.cache
def _words_of_no_way():
    """The fake encoder hashes words, so it would take a few of these for the ways' own."""
    words = [f"w{number}" for number in range(1000)]
    vectors = FakeEncoder().encode([" ".join(" ".join(way[:2]) for way in WAYS.values()), *words])[
        0
    ]
    return [
        word for word, cosine in zip(words, vectors[1:] @ vectors[0], strict=True) if cosine < 0.1
    ]


def without_word(project, way, word):
    word_index = project.edit_of(way).indices_of(word)[-1]
    return project.with_draft(project.toggle_word(way, word_index, everywhere=True).draft)
