"""A workspace that is small enough to score anew in each test, on the real model."""

from tests.evaluation.traffic.made import write_transcript
from tests.files import INTENTS, write_panel, write_probes, write_rows, write_way

LOGGING, COMMITS, BRANCHES = "ops/logging", "git/commits", "git/branches"
PRIVATE = "hunter2"  # Only real turns hold this word.
STATUS = f"git status {PRIVATE}"
AMEND = f"amend the last commit for {PRIVATE}"
REVIEWS = [
    {"lane": "command", "text": STATUS, "wanted": []},
    {"lane": "prompt", "text": AMEND, "wanted": [COMMITS]},
]


def write_small_workspace(root):
    write_way(root, LOGGING, "Logging and log levels", "debug verbose", "pattern: syslog\n")
    write_way(root, COMMITS, "Writing commit messages", "amend squash", "commands: ^git commit\n")
    write_way(root, BRANCHES, "Naming branches", "git checkout rebase")
    intents = {
        "turn on debug logging": LOGGING,
        "squash my commits": COMMITS,
        "name this branch": BRANCHES,
        "reword the git commit message": COMMITS,
    }
    write_probes(root / INTENTS, [(prompt, way, 1) for prompt, way in intents.items()])
    write_panel(root, {"off_topic": ["bake a cake"]})
    turns = [AMEND, f"$ {STATUS}", "$ git commit -m wip", f"$ {STATUS}", "bake a lemon tart"]
    write_transcript(root.parent / "talks", "monday", turns)
    write_rows(root.parent / "reviews.jsonl", REVIEWS)
    return root
