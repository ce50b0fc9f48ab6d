"""A small workspace with two conversations, for tests of the Replay tab on the fake encoder."""

import os
from datetime import datetime

from alias_tui.model.review import Review
from alias_tui.model.turn import Turn
from tests.evaluation.traffic.made import BRANCHING, DEPLOY, TESTING, write_ways
from tests.files import write_rows
from tests.projects import applied, fake_project
from tests.storage.transcripts.rows import bash, prose, user
from tests.tui.driver import running

BAR = 0.2
NEW_BRANCH = "checkout a branch for this"
COVERAGE = "run pytest with coverage"
UNIT_TESTS = "add unit tests then deploy release"
THANKS = "thanks very much"
SHIP = "hand this over"
ROWS = {
    "monday": [
        user(NEW_BRANCH),
        *(bash(f"git status {path}") for path in ("src", "docs", "lib")),
        bash("kubectl get pods"),
        user(SHIP),
    ],
    "tuesday": [
        user(UNIT_TESTS),
        bash("git status"),
        prose("All done."),
        user(THANKS),
        user(COVERAGE),
    ],
}
REVIEWS = [
    Review(Turn(NEW_BRANCH), wanted=(BRANCHING,), wrong=()),
    Review(Turn("git status src", lane="command"), wrong=(BRANCHING,)),
    Review(Turn(SHIP), wanted=(DEPLOY,), wrong=()),
    Review(Turn(UNIT_TESTS), wanted=(TESTING,), acceptable=(DEPLOY,), wrong=()),
]


def write_workspace(root):
    """Write the ways, and beside them the transcripts, each dated noon in the local time zone."""
    write_ways(root)
    for day, (name, rows) in enumerate(ROWS.items(), 1):
        path = write_rows(root / "talks" / f"{name}.jsonl", rows)
        noon = datetime(2026, 6, day, 12).timestamp()
        os.utime(path, (noon, noon))
    return root


def store(root, reviews):
    project = fake_project(root)
    applied(project, project.store_reviews(reviews))
    return root


def replaying(root, size=(80, 24), **options):
    return running(root, size, bar=BAR, transcripts=[root / "talks"], **options)


def stored_reviews(root):
    """Give the reviews that are on disk, by their turns' texts."""
    return {review.turn.text: review for review in fake_project(root).workspace.reviews}


def words(text):
    return " ".join(text.replace("│", " ").split())
