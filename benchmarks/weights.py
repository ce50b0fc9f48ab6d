"""Compare the fires on a GGUF file with llama.cpp's, and its encoding time with the default's.

python -m benchmarks.weights WORKSPACE FILE.gguf [--program PATH/llama-embedding]
"""

import argparse
import json
import os
import re
import shutil
import statistics
import subprocess
import tempfile
import time
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from alias_tui.embedding.embedder import Embedder, OpenEncoder
from alias_tui.embedding.encoder import Encoded, Encoder, Floats
from alias_tui.embedding.loader import load_encoder
from alias_tui.embedding.model import MAX_TOKENS, Model
from alias_tui.evaluation.scores import Scores
from alias_tui.model.turn import Turn
from alias_tui.project import Project, ProjectOptions
from alias_tui.project.state import MATCHER_NAMES, EncoderHost

LEAST_SHARE_OF_SAME_FIRES = 0.95
MOST_TIME_RATIO = 1.5
_TIMED_ROUNDS = 5
_SEPARATOR = "<#next text#>"
_TEXTS_PER_RUN = 400
_UNSAFE_LAST_ROWS = 4


class KeptEncoder:
    """This encodes each text once, and notes the texts that it was asked for."""

    def __init__(self, encoder: Encoder) -> None:
        self._encoder = encoder
        self.vector_by_text: dict[str, Floats] = {}

    def encode(self, texts: Sequence[str]) -> Encoded:
        new_texts = [text for text in texts if text not in self.vector_by_text]
        if new_texts:
            vectors = self._encoder.encode(new_texts).vectors
            self.vector_by_text.update(zip(new_texts, vectors, strict=True))
        return Encoded(np.array([self.vector_by_text[text] for text in texts]), [0] * len(texts))


class LlamaEncoder:
    """This runs llama.cpp's own embedding program, which refuses a text of over 512 tokens."""

    def __init__(self, program: str, weights: Path) -> None:
        self._command = [program, "--model", str(weights), "--pooling", "mean", "--no-escape"]
        self._command += ["--embd-output-format", "array", "--embd-separator", _SEPARATOR]
        self._command += ["--batch-size", str(MAX_TOKENS), "--ubatch-size", str(MAX_TOKENS)]
        self._command += ["--threads", "1"]  # Its threads spin, which stalls it on a busy machine.

    def encode(self, texts: Sequence[str]) -> Encoded:
        # Some builds exit before their logger has printed everything, and garble its last lines.
        # So filler follows the texts, the last rows are dropped, and a lost text is sent again.
        rows: list[str] = []
        while len(rows) < len(texts):
            batch = list(texts[len(rows) : len(rows) + _TEXTS_PER_RUN])
            printed_rows = self._run(batch + ["filler"] * _TEXTS_PER_RUN)
            if len(printed_rows) <= _UNSAFE_LAST_ROWS:
                raise SystemExit("llama.cpp printed no vectors.")
            rows += printed_rows[:-_UNSAFE_LAST_ROWS][: len(batch)]
        return Encoded(np.array([json.loads(row) for row in rows], np.float32), [0] * len(texts))

    def _run(self, texts: list[str]) -> list[str]:
        """Give each vector that the program prints, as a JSON list."""
        with tempfile.NamedTemporaryFile("w", encoding="utf-8", newline="") as file:
            file.write(_SEPARATOR.join(texts))
            file.flush()
            result = subprocess.run([*self._command, "--file", file.name], capture_output=True)
        if result.returncode:
            raise SystemExit(f"llama.cpp failed: {result.stderr.decode(errors='replace')[-500:]}")
        return re.findall(r"\[[^\[\]]+\]", result.stdout.decode(errors="replace"))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("workspace", type=Path)
    parser.add_argument("weights", type=Path, help="a GGUF file of all-MiniLM-L6-v2")
    parser.add_argument("--program", default="llama-embedding", help="llama.cpp's program")
    parser.add_argument("--no-timing", action="store_true", help="compare only the fires")
    arguments = parser.parse_args()
    if not shutil.which(arguments.program):
        parser.error(f"{arguments.program} was not found. Install llama.cpp, or pass --program.")
    models = {"GGUF file": Model.choose(str(arguments.weights)), "default": Model.choose()}
    encoders = {name: load_encoder(model, lambda status: None) for name, model in models.items()}
    reference = LlamaEncoder(arguments.program, arguments.weights)
    texts = compare_fires(arguments.workspace, models, encoders, reference)
    if not arguments.no_timing:
        compare_times(texts, encoders)


def compare_fires(
    root: Path, models: dict[str, Model], encoders: dict[str, Encoder], reference: Encoder
) -> list[str]:
    """Print how each encoder agrees with the reference, and list the texts that scoring needed."""
    kept_encoders = {name: KeptEncoder(encoder) for name, encoder in encoders.items()}
    kept_reference = KeptEncoder(reference)
    print(f"Intents that fire the same ways as llama.cpp (target: {LEAST_SHARE_OF_SAME_FIRES:.0%})")
    for matcher in MATCHER_NAMES:
        scores_by_name = {
            name: score(root, matcher, models[name], kept_encoders[name]) for name in models
        }
        # Starting the program once for each of the embedder's small batches would take minutes.
        kept_reference.encode(list(kept_encoders["GGUF file"].vector_by_text))
        expected = score(root, matcher, models["GGUF file"], kept_reference)
        for name, scores in scores_by_name.items():
            print(f"  {matcher:8}{name:10}{agreement(scores, expected)}")
    print("Difference from llama.cpp in the cosine of an intent to an alias")
    for name, scores in scores_by_name.items():
        differences = np.abs(cosines(scores) - cosines(expected))
        print(
            f"  {name:10}mean {differences.mean():.4f}, 99th percentile "
            f"{np.percentile(differences, 99):.4f}, largest {differences.max():.4f}"
        )
    return list(kept_reference.vector_by_text)


def score(root: Path, matcher: str, model: Model, encoder: Encoder) -> Scores:
    """Score the workspace with a curve that is fitted to this encoder's own vectors."""
    options = ProjectOptions(root, matcher=matcher, model=model.name)
    with tempfile.TemporaryDirectory() as folder:
        use_empty_caches(folder)
        project = Project.open(options, EncoderHost(open_encoder=always(encoder)))
        scores = project.scores
        project.close()
        return scores


def agreement(scores: Scores, expected: Scores) -> str:
    turns = intents(scores)
    differing_turns = 0
    is_close_by_fire = []
    for turn in turns:
        differing_ways = fired_ways(scores, turn) ^ fired_ways(expected, turn)
        differing_turns += bool(differing_ways)
        is_close_by_fire += [scores.reading(way, turn).is_close for way in differing_ways]
    same = len(turns) - differing_turns
    return (
        f"{same} of {len(turns)} ({same / len(turns):.1%}); {sum(is_close_by_fire)} of the "
        f"{len(is_close_by_fire)} fires that differ are marked as close calls"
    )


def intents(scores: Scores) -> list[Turn]:
    """List the intents that are not in the fit."""
    return [probe.turn for probe in scores.workspace.probes if probe.label and not probe.is_fitted]


def fired_ways(scores: Scores, turn: Turn) -> set[str]:
    return {reading.way for reading in scores.fired_by(turn)}


def cosines(scores: Scores) -> Floats:
    aliases = scores.embedder.embed([alias.text for alias in scores.aliases.values()])
    return aliases @ scores.embedder.embed([turn.text for turn in intents(scores)]).T


def compare_times(texts: list[str], encoders: dict[str, Encoder]) -> None:
    """Print median times. The encoders take turns, so that a busy moment slows both."""
    jobs = {
        f"{len(texts):,} texts, as at a first launch": lambda encoder: embed_cold(encoder, texts),
        "100 texts, one at a time": lambda encoder: encode_singly(encoder, texts[:100]),
    }
    print(f"Encoding time, median of {_TIMED_ROUNDS} (target: {MOST_TIME_RATIO} times the default)")
    for description, job in jobs.items():
        seconds_by_name: dict[str, list[float]] = {name: [] for name in encoders}
        for _ in range(_TIMED_ROUNDS):
            for name, encoder in encoders.items():
                start = time.perf_counter()
                job(encoder)
                seconds_by_name[name].append(time.perf_counter() - start)
        gguf, default = (statistics.median(seconds) for seconds in seconds_by_name.values())
        print(f"  {description}: {gguf:.2f} s against {default:.2f} s, {gguf / default:.2f} times")


def embed_cold(encoder: Encoder, texts: list[str]) -> None:
    with tempfile.TemporaryDirectory() as folder:
        use_empty_caches(folder)
        embedder = Embedder(Model.choose(), open_encoder=always(encoder))
        embedder.prepare(texts)
        embedder.close()


def encode_singly(encoder: Encoder, texts: list[str]) -> None:
    for text in texts:
        encoder.encode([text])


def always(encoder: Encoder) -> OpenEncoder:
    return lambda model, report: encoder


def use_empty_caches(folder: str) -> None:
    """Keep one encoder's vectors from being read as another's, or by the user's own runs."""
    os.environ["ALIAS_TUI_CACHE"] = os.environ["ALIAS_TUI_STATE"] = folder


if __name__ == "__main__":
    main()
