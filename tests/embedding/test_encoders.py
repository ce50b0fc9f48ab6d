"""The encoders give the reference's vectors, and keep to the CPUs that the process may use."""

import contextlib
import json
import os
import signal
import sys

import numpy as np
import pytest

from alias_tui.embedding.encoder import EncoderError
from alias_tui.embedding.encoder_process import EncoderProcess
from alias_tui.embedding.model import MAX_TOKENS, Model
from tests.embedding.support import encoder_of, python, quiet
from tests.files import ADR, DEBUG_LOGGING

LONG_TEXTS = ["word " * 400 + "banana " * 100, "word " * 400, "word " * 600, "word " * 700]


def test_the_default_encoder_reads_512_tokens(default_encoder):
    (with_tail, without_tail, cut, cut_later), tokens = default_encoder.encode(LONG_TEXTS)
    assert with_tail @ without_tail < 0.99 and cut @ cut_later == pytest.approx(1, abs=1e-5)
    assert [count > MAX_TOKENS for count in tokens] == [False, False, True, True]


def test_a_vector_does_not_depend_on_the_rest_of_its_batch(default_encoder):
    texts = [ADR, "", DEBUG_LOGGING, "log " * 40, "hi"]
    alone = np.vstack([default_encoder.encode([text]).vectors for text in texts])
    assert default_encoder.encode(texts).vectors == pytest.approx(alone, abs=1e-6)


@pytest.mark.torch
def test_the_default_encoder_agrees_with_sentence_transformers(default_encoder, original_folder):
    texts = [ADR, DEBUG_LOGGING, "", "日本語 😀", "$ git log --oneline | head -5", *LONG_TEXTS]
    ours, reference = default_encoder.encode(texts), encoder_of(original_folder).encode(texts)
    assert np.abs(ours.vectors - reference.vectors).max() < 1e-5
    assert ours.tokens == reference.tokens


@pytest.mark.skipif(not hasattr(os, "sched_getaffinity"), reason="only Linux limits CPUs this way")
def test_no_thread_runs_outside_the_allowed_cpus(default_encoder):
    cpu = max(os.sched_getaffinity(0))
    script = f"""
import os
os.sched_setaffinity(0, [{cpu}])
from tests.embedding.support import encoder_of
encoder = encoder_of()
encoder.encode(["a text"])
threads = map(int, os.listdir("/proc/self/task"))
print(sorted(set().union(*map(os.sched_getaffinity, threads))))
"""
    assert json.loads(python("-c", script)) == [cpu]


def test_a_dead_encoder_process_is_restarted_but_not_for_ever(small_export, monkeypatch):
    with contextlib.closing(EncoderProcess(Model(str(small_export)), quiet)) as encoder:
        first = encoder.encode([DEBUG_LOGGING]).vectors
        os.kill(encoder.pid, signal.SIGKILL)
        assert np.array_equal(encoder.encode([DEBUG_LOGGING]).vectors, first)
        os.kill(encoder.pid, signal.SIGKILL)
        monkeypatch.setattr(sys, "executable", "false")
        with pytest.raises(EncoderError, match="keeps stopping"):
            encoder.encode([DEBUG_LOGGING])
