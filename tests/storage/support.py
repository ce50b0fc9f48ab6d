"""Helpers that the tests of storage share."""

from pathlib import Path

from hypothesis import strategies as st

from alias_tui.model.edits import Label, SetLabels
from alias_tui.model.turn import Turn
from alias_tui.storage.edits import commit
from alias_tui.storage.loading import load_workspace
from alias_tui.storage.locating import find_layout

DECISIONS = "probes/decisions.json"
PANEL = "panel/fire-panel.json"
SHARED_REVIEWS = "reviews/reviews.jsonl"
# Each of these files is exactly as the release that had its version wrote it.
RELEASED = Path(__file__).parent / "formats/released"

# These are all that UTF-8 holds. Hypothesis takes seconds to work that out from `codec="utf-8"`.
characters = st.characters(exclude_categories=["Cs"])
texts = st.text(st.sampled_from('aA é😀\u2028\n"\\#'), max_size=5)
filled_texts = texts.map(lambda text: f"x{text}")
contexts = st.just("") | filled_texts
turns = st.builds(Turn, filled_texts, contexts) | st.builds(
    Turn, filled_texts, contexts, st.just("command"), contexts
)


def released(name):
    return (RELEASED / name).read_bytes().decode()


def load(root, **chosen):
    return load_workspace(find_layout(root, **chosen))


def save(root, *edits, **chosen):
    return commit(load(root, **chosen), edits)


def labels(way, label, *texts, fit=False, reason=""):
    return SetLabels(tuple(Label(Turn(text), way, label, fit) for text in texts), reason)


def mode_of(path):
    return path.stat().st_mode & 0o777


def messages_by_line(problems):
    return {problem.line: problem.message for problem in problems}
