"""Downloading and mending the model, and the process that does it."""

import contextlib
import os
import socket
import threading

import pytest

from alias_tui.embedding.encoder import EncoderError
from alias_tui.embedding.encoder_process import EncoderProcess
from alias_tui.embedding.model import Model
from alias_tui.embedding.weights import ENGLISH, ENGLISH_ONNX, PINNED
from tests.model.hub import (
    ONNX_WEIGHTS,
    OTHER,
    embed,
    quiet,
    snapshot,
)


def test_the_default_model_is_fetched_at_its_pinned_revision(hub, gate):
    result = gate()
    assert result.code == 0 and "downloading all-MiniLM-L6-v2" in result.err
    assert hub.fetched() == ["tokenizer.json", ONNX_WEIGHTS]
    assert all(PINNED[ENGLISH_ONNX] in line for line in hub.requests if "/" in line)


def cut_short(path):
    os.truncate(path, path.stat().st_size // 2)


def interrupted(path):
    blob = path.resolve()
    cut_short(blob)
    blob.rename(f"{blob}.0123abcd.incomplete")
    path.unlink()


def blanked(path):
    path.write_bytes(bytes(path.stat().st_size))


@pytest.mark.parametrize(
    ("name", "file", "damage"),
    [
        (None, ONNX_WEIGHTS, cut_short),
        (None, ONNX_WEIGHTS, interrupted),
        (None, "tokenizer.json", blanked),
        (OTHER, "model.safetensors", cut_short),
        (OTHER, "model.safetensors", blanked),
    ],
)
def test_a_damaged_file_is_fetched_again(hub, models, name, file, damage):
    right = embed(name)
    damage(Model.choose(name).weights.folder / file)
    hub.requests.clear()
    assert embed(name) == pytest.approx(right)
    assert hub.fetched() == [file] and not list(models.rglob("*.incomplete"))


@pytest.mark.parametrize("missing", [("tokenizer.json", "vocab.txt"), ("1_Pooling/config.json",)])
def test_a_download_that_stopped_after_the_weights_is_finished(hub, missing):
    """The order in which sentence-transformers itself downloads."""
    right = embed(OTHER)
    for file in missing:
        interrupted(Model.choose(OTHER).weights.folder / file)
    hub.requests.clear()
    assert embed(OTHER) == pytest.approx(right)
    assert sorted(hub.fetched()) == sorted(missing)


def test_a_damaged_model_with_no_network_names_a_cure(hub, models, gate, monkeypatch):
    embed()
    cut_short(snapshot(models, ENGLISH_ONNX) / ONNX_WEIGHTS)
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")
    hub.requests.clear()
    result = gate()
    assert result.code == 2 and "is damaged" in result.err and "go online once" in result.err
    assert hub.requests == []


@pytest.mark.parametrize("name", [ENGLISH, OTHER])
@pytest.mark.parametrize("network", ["refusing", "silent"])
def test_with_no_cache_and_no_network_it_gives_up(hub, gate, monkeypatch, network, name):
    with socket.socket() as closed:
        if network == "refusing":
            closed.bind(("127.0.0.1", 0))
            monkeypatch.setenv("HF_ENDPOINT", f"http://127.0.0.1:{closed.getsockname()[1]}")
        else:
            hub.is_silent = True
            monkeypatch.setenv("ALIAS_TUI_HUB_TIMEOUT", "1")
        result = gate("--model", name)
    assert (result.code, result.out) == (2, "") and "go online once" in result.err
    assert ("refused" if network == "refusing" else "sent nothing") in result.err
    assert "MB so far" not in result.err


def test_a_download_that_stalls_is_given_up_and_the_next_one_works(hub, models, gate, monkeypatch):
    def stall(stream, content):
        stream.write(content[: 10**6])
        hub.ended.wait()

    whole, hub.send = hub.send, stall
    with monkeypatch.context() as patch:
        patch.setenv("ALIAS_TUI_HUB_TIMEOUT", "3")
        result = gate()
    assert result.code == 2 and "sent nothing" in result.err
    hub.send = whole
    assert gate().code == 0 and not list(models.rglob("*.incomplete"))


def test_a_slow_download_is_waited_for(hub, monkeypatch):
    def trickle(stream, content):
        """Twice as long as the wait, for a tenth of one of the client's usual chunks."""
        piece = 2**14
        for start in range(0, 60 * piece, piece):
            stream.write(content[start : start + piece])
            hub.ended.wait(0.1)
        stream.write(content[60 * piece :])

    hub.send = trickle
    monkeypatch.setenv("ALIAS_TUI_HUB_TIMEOUT", "3")
    assert embed().shape == (1, 384) and hub.fetched().count(ONNX_WEIGHTS) == 1


def test_weights_that_arrive_damaged_are_not_kept(hub, gate):
    hub.send = lambda stream, content: stream.write(bytes(len(content)))
    result = gate()
    assert result.code == 2 and "arrived damaged" in result.err
    assert not Model.choose().weights.is_here


def test_a_wrong_name_says_so_and_leaves_nothing(hub, gate, tmp_path):
    result = gate("--model", "someone/mistyped")
    assert result.code == 2 and "Check its name" in result.err and "404" in result.err
    assert not list(tmp_path.glob("vectors/*"))


@pytest.mark.parametrize("wait", ["soon", "0", "nan", "1e99"])
def test_a_wait_that_is_no_number_of_seconds_is_refused(hub, monkeypatch, wait):
    monkeypatch.setenv("ALIAS_TUI_HUB_TIMEOUT", wait)
    with pytest.raises(EncoderError, match="ALIAS_TUI_HUB_TIMEOUT must be seconds"):
        embed()


@pytest.mark.parametrize(
    ("library", "said"),
    [
        ("raise ImportError('libgomp is missing')", "libgomp is missing.*pip check"),
        ("raise SystemExit('no AVX on this processor')", "keeps stopping: no AVX"),
        ("import os; os.kill(os.getpid(), 9)", "keeps stopping: .*out of memory"),
        ("import os; os.kill(os.getpid(), 15)", "keeps stopping: Terminated"),
    ],
)
def test_the_encoder_process_passes_on_its_own_error(
    originals, tmp_path, monkeypatch, library, said
):
    (tmp_path / "onnxruntime.py").write_text(library)
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    encoder = EncoderProcess(Model.choose(), quiet)
    with contextlib.closing(encoder), pytest.raises(EncoderError, match=said):
        encoder.encode(["a text"])


def test_closing_the_encoder_process_ends_its_download(hub):
    started, hung_up = threading.Event(), threading.Event()

    def until_hung_up(stream, content):
        started.set()
        with contextlib.suppress(OSError):
            while not hub.ended.wait(0.05):
                stream.write(bytes(2**14))
        hung_up.set()

    def encode():
        with contextlib.suppress(EncoderError):
            encoder.encode(["a text"])

    hub.send = until_hung_up
    encoder = EncoderProcess(Model.choose(), quiet)
    threading.Thread(target=encode, daemon=True).start()
    assert started.wait(120)  # A guard against hanging, not a speed test.
    encoder.close()
    assert hung_up.wait(120)
