"""Measures replay against its reference values, and against its targets of time and memory.

    python -m benchmarks.replay WORKSPACE CONVERSATIONS

CONVERSATIONS holds the folder `bookminder` and the file `reviews.jsonl`. The figures of growth and
of the app are taken on made turns, whose vectors are made too; all others use the real model.
"""

import argparse
import json
import multiprocessing
import random
import re
import resource
import shutil
import statistics
import sys
import time
import zlib
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from typing import TypeVar

import numpy as np

from alias_tui.embedding.encoder import Encoded, Floats
from alias_tui.embedding.loader import load_encoder
from alias_tui.evaluation.traffic.replay import Replay
from alias_tui.matching.prepared import PreparedTurns
from alias_tui.project import Project, ProjectOptions
from alias_tui.project.reviewing import TranscriptSource, forget_private_data
from alias_tui.project.state import EncoderHost
from benchmarks.common import print_table, scratch_copy
from benchmarks.stopwatch import APP, DOWN, RIGHT, SIZE, key_seconds, rest, seconds_until
from tests.terminal import Terminal

T = TypeVar("T")
Rows = list[tuple[object, ...]]

REFERENCE_CURVE = (14.098, -4.581)
# The reference took 14 rows of shell input and of a slash command's output for prompts. Replay
# leaves those out, as the engine does, so its figures for prompts are a little lower.
REFERENCE_TRAFFIC = {"prompts": 674, "prompt fires": 595, "commands": 1152, "command fires": 2136}
REFERENCE_REACH = (37, 29, 40, 32, 57, 40, 34, 29, 52)
REFERENCE_WAYS = {
    "branching": 274,
    "gitconfig": 247,
    "commits": 222,
    "historysever": 210,
    "repoaudit": 208,
    "github": 157,
}
PARTS = ("reference", "growth", "app")
APP_TURNS = 10_000
BARE_BATCH = 32
TURNS_A_CONVERSATION = 200
PROMPT_SHARE = 0.36  # The real conversations have this share of prompts among their turns.
_PROGRAMS = ("git status", "git add", "git diff", "pytest", "ls -la", "rg -n", "make", "docker run")
_VERBS = ("check", "rename", "commit", "explain", "test", "review", "deploy", "simplify", "fix")
_NOUNS = ("parser", "branch", "schema", "release", "fixture", "handler", "cache", "migration")


def write_made_turns(folder: Path, count: int, seed: int = 0) -> Path:
    """Write `count` made turns as transcripts. Each is distinct, which is the costliest case."""
    chance = random.Random(seed)
    folder.mkdir(parents=True, exist_ok=True)
    for start in range(0, count, TURNS_A_CONVERSATION):
        numbers = range(start, min(count, start + TURNS_A_CONVERSATION))
        rows = (row for number in numbers for row in _made_rows(number, chance))
        text = "".join(json.dumps(row) + "\n" for row in rows)
        (folder / f"made-{start:07}.jsonl").write_text(text)
    return folder


def cache_made_vectors(root: Path, transcripts: Path) -> None:
    """Cache a made vector for each text of some transcripts, so that their replay is warm."""
    project = _with_made_vectors(root)
    project.replay(project.read_traffic(TranscriptSource((str(transcripts),))))
    project.close()


def _made_rows(number: int, chance: random.Random) -> Iterator[dict[str, object]]:
    def sentences(count: int) -> str:
        return " ".join(
            f"Now {chance.choice(_VERBS)} the {chance.choice(_NOUNS)} of module "
            f"{chance.randrange(10**6)}, and then {chance.choice(_VERBS)} the old one."
            for _ in range(count)
        )

    def row(speaker: str, block: dict[str, object]) -> dict[str, object]:
        uuid = f"{number}-{speaker}-{block['type']}"
        return {"type": speaker, "uuid": uuid, "message": {"content": [block]}}

    yield row("assistant", {"type": "text", "text": sentences(chance.randint(1, 5))})
    if chance.random() < PROMPT_SHARE:
        yield row("user", {"type": "text", "text": sentences(chance.randint(1, 2))})
    else:
        command = f"{chance.choice(_PROGRAMS)} src/{chance.choice(_NOUNS)}_{number}.py"
        yield row("assistant", {"type": "tool_use", "name": "Bash", "input": {"command": command}})


class _MadeEncoder:
    """Gives each text a blurred copy of a real probe's vector, so that ways fire on it."""

    def __init__(self, probe_vectors: Floats) -> None:
        self._probe_vectors = probe_vectors
        noise = np.random.default_rng(0).standard_normal((1009, probe_vectors.shape[1]), np.float32)
        self._noise = 0.4 * noise / np.linalg.norm(noise, axis=1, keepdims=True)

    def encode(self, texts: Sequence[str]) -> Encoded:
        hashes = np.array([zlib.crc32(text.encode()) for text in texts])
        vectors = self._probe_vectors[hashes % len(self._probe_vectors)]
        vectors += self._noise[hashes % len(self._noise)]
        return Encoded(vectors / np.linalg.norm(vectors, axis=1, keepdims=True), [1] * len(texts))


def _with_made_vectors(root: Path) -> Project:
    """Open a project whose ways and probes have their real vectors, and all else made ones."""
    real = Project.open(ProjectOptions(root)).prepare()
    probes = real.scorer.embedder.embed([turn.text for turn in real.workspace.turns])
    real.close()
    host = EncoderHost(open_encoder=lambda model, report: _MadeEncoder(probes))
    return Project.open(ProjectOptions(root), host).prepare()


def _timed(job: Callable[[], T]) -> tuple[T, float]:
    start = time.perf_counter()
    return job(), time.perf_counter() - start


def _in_new_process(job: Callable[..., T], *arguments: object) -> T:
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        return pool.submit(job, *arguments).result()


def measure_real_conversations(root: Path, conversations: Path) -> tuple[Rows, Rows]:
    """Give the rows of reference values, and those of time, from one cold replay."""
    transcripts = root.parent / "transcripts"
    shutil.copytree(conversations / "bookminder", transcripts, copy_function=shutil.copyfile)
    transcripts.chmod(0o700)
    options = ProjectOptions(root, calibration=REFERENCE_CURVE)
    source = TranscriptSource((str(transcripts),))

    def replayed(project: Project) -> tuple[Replay, float, int]:
        encoded_before = project.scorer.embedder.encoded_count
        replay, seconds = _timed(lambda: project.replay(project.read_traffic(source)))
        return replay, seconds, project.scorer.embedder.encoded_count - encoded_before

    project = Project.open(options).prepare()
    project.warm_up_encoder()
    replay, cold_seconds, cold_count = replayed(project)
    turns = PreparedTurns(project.scores.corpus, replay.index.distinct, with_every_score=False)
    bare_seconds = _bare_encode_seconds(project, sorted(set(turns.texts), key=len))
    _, second_seconds, second_count = replayed(Project.open(options).prepare())
    with max(transcripts.glob("*.jsonl")).open("a") as newest:
        for number in range(10):
            block = {"type": "tool_use", "name": "Bash", "input": {"command": f"ls new-{number}"}}
            newest.write(json.dumps({"type": "assistant", "message": {"content": [block]}}) + "\n")
    grown_count = replayed(Project.open(options).prepare())[2]

    project.apply(project.import_reviews(conversations / "reviews.jsonl")[0])
    return _reference_rows(project.reloaded(), replay), [
        ("Cold replay", f"{cold_seconds:.1f} s, {cold_count:,} texts", ""),
        (f"Bare encode, by length in batches of {BARE_BATCH}", f"{bare_seconds:.1f} s", ""),
        ("Cold replay / bare encode", f"{cold_seconds / bare_seconds:.2f}", "at most 1.25"),
        ("Second replay", f"{second_seconds:.2f} s, {second_count} texts", "0 texts"),
        ("After 10 new commands", f"{grown_count} texts", "10 texts"),
    ]


def _bare_encode_seconds(project: Project, texts: list[str]) -> float:
    encoder = project.scorer.embedder.encoder
    assert encoder is not None
    batches = [texts[start : start + BARE_BATCH] for start in range(0, len(texts), BARE_BATCH)]
    return _timed(lambda: [encoder.encode(batch) for batch in batches])[1]


def _reference_rows(project: Project, replay: Replay) -> Rows:
    ways, conversations = replay.by_way.values(), replay.conversations
    traffic = (
        sum(conversation.prompts for conversation in conversations),
        sum(way.prompt_fires for way in ways),
        sum(conversation.commands for conversation in conversations),
        sum(way.command_fires for way in ways),
    )
    totals = project.scores.totals
    figures = [
        *zip(REFERENCE_TRAFFIC, traffic, REFERENCE_TRAFFIC.values(), strict=True),
        *(
            (f"reach of {conversation.id}", conversation.reach, reach)
            for conversation, reach in zip(conversations, REFERENCE_REACH, strict=True)
        ),
        *(
            (f"fires of {name}", replay.by_way[project.workspace.way(name).id].fires, fires)
            for name, fires in REFERENCE_WAYS.items()
        ),
        ("wanted", totals.wanted, 204),
        ("wanted that fire by any rule", totals.wanted_firing, 120),
        ("fires on reviewed turns", int(project.scores.reviews.matches.fires.counts().sum()), 1167),
        ("misfires", totals.misfires, 1007),
    ]
    return [(name, ours, theirs, f"{ours / theirs - 1:+.1%}") for name, ours, theirs in figures]


def measure_growth(root: Path, count: int) -> tuple[object, ...]:
    """Replay made turns as the app does, follow an edit, group a way and fill a queue."""
    forget_private_data()
    source = TranscriptSource((str(write_made_turns(root.parent / f"made-{count}", count)),))
    project = _with_made_vectors(root)
    # The model is loaded, though it is not used, so that the peak of memory includes it.
    model = load_encoder(project.scorer.embedder.model, lambda status: None)
    model.encode(["ready"])

    def replay_saved() -> Replay:
        return project.replay_saved(project.read_traffic(source))

    cold_seconds = _timed(replay_saved)[1]
    replay, warm_seconds = _timed(replay_saved)
    way = next(iter(replay.by_way))
    drafted = project.with_draft(project.toggle_word(way, 0).draft or project.draft)
    edit_seconds = _timed(lambda: drafted.replay_draft(replay).flips)[1]
    group_seconds = _timed(lambda: project.fire_groups(replay, way))[1]
    queue_seconds = _timed(lambda: project.next_reviews(replay, 10))[1]
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    peak_megabytes = peak / 1e6 if sys.platform == "darwin" else peak * 1024 / 1e6
    seconds = (cold_seconds, warm_seconds, edit_seconds, group_seconds, queue_seconds)
    return (
        f"{len(replay.index.logged):,}",
        f"{1000 * cold_seconds / count:.2f} ms",
        *(f"{figure:.2f} s" for figure in seconds),
        f"{peak_megabytes:,.0f} MB",
    )


def measure_app(root: Path) -> Rows:
    """Time the app in a terminal, with many turns replayed and with none."""
    forget_private_data()
    transcripts = write_made_turns(root.parent / "made-for-the-app", APP_TURNS)
    _in_new_process(cache_made_vectors, root, transcripts)
    with_turns = [*APP, "open", "--transcripts", str(transcripts)]

    def launch_seconds(command: list[str], *texts: str) -> float:
        times = []
        for _ in range(3):
            with Terminal(command, root, SIZE) as terminal:
                times.append(seconds_until(terminal, *texts))
        return statistics.median(times)

    plain, loaded = (launch_seconds(command, "AUC 0.") for command in (APP, with_turns))
    replayed = launch_seconds(with_turns, "ways a conversation")
    with Terminal(with_turns, root, SIZE) as terminal:
        seconds_until(terminal, "real fire")
        rest(terminal, 2, "W")
        moves, toggles = [], []
        for _ in range(12):
            for _ in range(3):
                rest(terminal, 0.2, RIGHT)
                toggles.append(key_seconds(terminal, " ", _scored_lines, 1.5))
            moves += [key_seconds(terminal, DOWN, _scored_lines, 1.5) for _ in range(3)]
    move, toggle = (statistics.median(filter(None, times)) for times in (moves, toggles))
    return [
        ("Warm launch, with no transcripts", f"{plain:.2f} s", ""),
        ("Warm launch, with these turns", f"{loaded:.2f} s", ""),
        ("With these turns / with none", f"{loaded / plain:.2f}", "at most 2"),
        ("Until all of them are replayed", f"{replayed:.2f} s", ""),
        ("Move between ways, median", f"{1000 * move:.0f} ms", ""),
        ("Toggle, median", f"{1000 * toggle:.0f} ms", ""),
        ("Toggle / move", f"{toggle / move:.2f}", "at most 1.5"),
    ]


def _scored_lines(lines: Sequence[str]) -> object:
    """Pick the totals and each prompt's score. The replay's own line follows by itself."""
    return lines[1], [line for line in lines if re.search(r"\d\.\d{3}.* p \d", line)]


def main() -> None:
    parser = argparse.ArgumentParser(description=(__doc__ or "").partition("\n")[0])
    parser.add_argument("workspace", type=Path)
    parser.add_argument("conversations", type=Path)
    parser.add_argument("--turns", type=int, nargs="*", default=[10_000, 30_000, 100_000])
    parser.add_argument("--parts", nargs="+", choices=PARTS, default=PARTS)
    arguments = parser.parse_args()
    with scratch_copy(arguments.workspace) as root:
        # Each part has a process of its own, so that it finds no memory in use and nothing loaded.
        if "reference" in arguments.parts:
            references, times = _in_new_process(
                measure_real_conversations, root, arguments.conversations
            )
            print_table(("Figure", "Measured", "Reference", "Difference"), references)
            print_table(("Real model", "Measured", "Target"), times)
        if "growth" in arguments.parts:
            print("Made turns and vectors. The targets are 1,000 MB, and a steady time a turn.")
            times_shown = ("Cold, a turn", "Cold", "Warm", "An edit", "Groups", "Queue")
            print_table(
                ("Turns", *times_shown, "Peak memory"),
                [_in_new_process(measure_growth, root, count) for count in arguments.turns],
            )
        if "app" in arguments.parts:
            print_table((f"The app, {APP_TURNS:,} turns", "Measured", "Target"), measure_app(root))


if __name__ == "__main__":
    main()
