"""The embedder encodes a text once, and keeps its vector where the text's privacy allows."""

import contextlib
import sqlite3
import stat
import subprocess
import threading

import numpy as np
import pytest

from alias_tui.embedding import cache
from alias_tui.embedding.embedder import Embedder
from alias_tui.embedding.model import Model
from alias_tui.storage import places
from tests.embedding.support import GIVE_UP_SECONDS
from tests.encoders import FakeEncoder
from tests.files import COMMAND, DEBUG_LOGGING, INTENTS, write, write_probes

TEXTS = [f"text number {number}" for number in range(300)]


@pytest.fixture
def new_run(own_cache, small_export):
    """Make an embedder with nothing in memory, as a new run of the program has."""
    with contextlib.ExitStack() as stack:

        def make(encoder=None, name=small_export):
            encoder = encoder or FakeEncoder()
            embedder = Embedder(Model(str(name)), open_encoder=lambda model, report: encoder)
            stack.callback(embedder.close)
            return embedder, encoder

        yield make


def test_the_cache_is_keyed_by_model_and_text(new_run, tmp_path):
    first = new_run()[0].embed(["a", "b"])
    embedder, encoder = new_run()
    assert np.array_equal(embedder.embed(["a", "b", "c", "c"])[:2], first)
    assert encoder.seen == ["c"]
    embedder, encoder = new_run(name=write(tmp_path / "another/config.json", "{}").parent)
    embedder.embed(["a"])
    assert encoder.seen == ["a"]


def test_a_vector_is_private_unless_its_text_is_shareable(new_run, own_cache):
    embedder, _ = new_run()
    embedder.embed(["a secret"])
    embedder.embed_to_disk_only(["another secret"])
    assert not own_cache.exists()
    assert {stat.S_IMODE(path.stat().st_mode) for path in places.private_data()} == {0o600}
    embedder.embed(["an alias"], shareable=True)
    places.forget_private_data()
    embedder, encoder = new_run()
    embedder.embed(["a secret", "another secret", "an alias"])
    assert sorted(encoder.seen) == ["a secret", "another secret"]


def test_a_private_vector_is_shared_once_its_text_is(new_run):
    new_run()[0].embed(["typed, and then saved"])
    new_run()[0].embed(["typed, and then saved"], shareable=True)
    places.forget_private_data()
    assert new_run()[0].recall(["typed, and then saved"])


@pytest.mark.parametrize("damage", ["garbage", "cut short", "a wrong vector"])
def test_a_corrupt_cache_is_rebuilt(new_run, damage):
    embedder, _ = new_run()
    right = embedder.embed(TEXTS, shareable=True)
    embedder.close()
    path = embedder.cache_path
    if damage == "a wrong vector":
        with contextlib.closing(sqlite3.connect(path)) as database, database:
            database.execute("UPDATE vectors SET data = zeroblob(length(data))")
    else:
        write(path, b"not a database" * 999 if damage == "garbage" else path.read_bytes()[:9000])
    assert np.array_equal(new_run()[0].embed(TEXTS, shareable=True), right)
    assert new_run()[0].recall(TEXTS)


def test_a_full_cache_drops_its_oldest_vectors(new_run, monkeypatch):
    monkeypatch.setattr(cache, "MAX_PRIVATE_VECTORS", 2)
    embedder, _ = new_run()
    for text in "abc":
        embedder.embed([text])
    embedder, _ = new_run()
    assert embedder.recall(["b", "c"]) and not embedder.recall(["a"])


def test_a_stopped_bulk_run_is_resumed_where_it_stopped(new_run):
    def stop(done, total):
        raise KeyboardInterrupt

    embedder, stopped_encoder = new_run()
    with pytest.raises(KeyboardInterrupt):
        embedder.embed_to_disk_only(TEXTS, stop)
    embedder, encoder = new_run()
    vectors = embedder.embed_to_disk_only([*TEXTS, TEXTS[0]])
    assert encoder.seen and sorted(stopped_encoder.seen + encoder.seen) == sorted(TEXTS)
    assert np.array_equal(vectors, FakeEncoder().encode([*TEXTS, TEXTS[0]]).vectors)
    assert not embedder.has(TEXTS[:1])


def test_an_urgent_text_does_not_wait_for_a_bulk_job(new_run):
    class WaitingEncoder(FakeEncoder):
        """The first batch lasts until the urgent text is waiting for the encoder."""

        def encode(self, texts):
            if not self.seen:
                typist.start()
                while not embedder._urgent_waiters:
                    typist.join(0.001)
                self.first_batch_size = len(texts)
            return super().encode(texts)

    embedder, encoder = new_run(WaitingEncoder())
    typist = threading.Thread(target=lambda: embedder.embed(["typed"], urgent=True))
    embedder.embed(TEXTS)
    typist.join(GIVE_UP_SECONDS)
    assert encoder.seen.index("typed") == encoder.first_batch_size < len(TEXTS)


def test_a_cache_that_cannot_be_written_only_costs_time(small, tmp_path, cli, monkeypatch):
    monkeypatch.setenv("ALIAS_TUI_CACHE", str(write(tmp_path / "a file", "") / "cache"))
    result = cli(small, "score", DEBUG_LOGGING, "--json")
    assert result.json["ways"][0]["fires"] and "cannot be cached" in result.err


def test_processes_share_a_cold_cache(small, own_cache, small_export):
    prompts = [DEBUG_LOGGING + " on" * count for count in range(40)]
    write_probes(small / INTENTS, [(prompt, "ops/logging", 1) for prompt in prompts])
    call = [*COMMAND, "summary", "--json", "--model", small_export]
    runs = [subprocess.Popen(call, cwd=small, stdout=subprocess.PIPE) for _ in range(3)]
    outputs = {run.communicate()[0] for run in runs}
    assert [run.returncode for run in runs] == [0, 0, 0] and len(outputs) == 1
