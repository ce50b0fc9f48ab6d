"""A model is downloaded once, mended when it is damaged, and given up when the hub is silent."""

import contextlib
import os
import socket
import threading

import huggingface_hub.constants
import pytest

from alias_tui.embedding.encoder import EncoderError
from alias_tui.embedding.encoder_process import EncoderProcess
from alias_tui.embedding.model import Model
from alias_tui.embedding.weights import ENGLISH_ONNX, PINNED
from tests.embedding.hub import ONNX_WEIGHTS, OTHER, snapshot
from tests.embedding.support import GIVE_UP_SECONDS, embed, quiet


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
        pytest.param(OTHER, "model.safetensors", cut_short, marks=pytest.mark.torch),
        pytest.param(OTHER, "model.safetensors", blanked, marks=pytest.mark.torch),
    ],
)
def test_a_damaged_file_is_fetched_again(hub, models, name, file, damage):
    right = embed(name)
    damage(Model.choose(name).weights.folder / file)
    hub.requests.clear()
    assert embed(name) == pytest.approx(right)
    assert hub.fetched() == [file] and not list(models.rglob("*.incomplete"))


@pytest.mark.torch
@pytest.mark.parametrize("missing", [("tokenizer.json", "vocab.txt"), ("1_Pooling/config.json",)])
def test_a_download_that_stopped_after_the_weights_is_finished(hub, missing):
    """sentence-transformers itself downloads the weights first."""
    right = embed(OTHER)
    for file in missing:
        interrupted(Model.choose(OTHER).weights.folder / file)
    hub.requests.clear()
    assert embed(OTHER) == pytest.approx(right)
    assert sorted(hub.fetched()) == sorted(missing)


def test_a_damaged_model_with_no_network_names_a_cure(hub, models, gate, monkeypatch):
    embed()
    cut_short(snapshot(models, ENGLISH_ONNX) / ONNX_WEIGHTS)
    monkeypatch.setattr(huggingface_hub.constants, "HF_HUB_OFFLINE", True)
    hub.requests.clear()
    result = gate()
    assert result.code == 2 and "is damaged" in result.err and "go online once" in result.err
    assert hub.requests == []


@pytest.mark.parametrize("name", ["all-MiniLM-L6-v2", pytest.param(OTHER, marks=pytest.mark.torch)])
@pytest.mark.parametrize("network", ["refusing", "silent"])
def test_with_no_cache_and_no_network_it_gives_up(hub, gate, monkeypatch, network, name):
    with socket.socket() as closed:
        if network == "refusing":
            closed.bind(("127.0.0.1", 0))
            hub.use(monkeypatch, f"http://127.0.0.1:{closed.getsockname()[1]}")
        else:
            hub.is_silent = True
            monkeypatch.setenv("ALIAS_TUI_HUB_TIMEOUT", "0.5")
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
        patch.setenv("ALIAS_TUI_HUB_TIMEOUT", "1")
        result = gate()
    assert result.code == 2 and "sent nothing" in result.err
    hub.send = whole
    assert gate().code == 0 and not list(models.rglob("*.incomplete"))


def test_a_slow_download_is_waited_for(hub, monkeypatch):
    def trickle(stream, content):
        """Take longer than the wait to send a twentieth of one of the client's usual chunks."""
        piece = 2**14
        for start in range(0, 30 * piece, piece):
            stream.write(content[start : start + piece])
            hub.ended.wait(0.1)
        stream.write(content[30 * piece :])

    hub.send = trickle
    monkeypatch.setenv("ALIAS_TUI_HUB_TIMEOUT", "2")
    assert embed().shape == (1, 512) and hub.fetched().count(ONNX_WEIGHTS) == 1


def test_weights_that_arrive_damaged_are_not_kept(hub, gate):
    hub.send = lambda stream, content: stream.write(bytes(len(content)))
    result = gate()
    assert result.code == 2 and "arrived damaged" in result.err
    assert not Model.choose().weights.is_present


@pytest.mark.torch
def test_a_wrong_name_says_so_and_leaves_nothing(hub, gate, own_cache):
    result = gate("--model", "someone/mistyped")
    assert result.code == 2 and "Check its name" in result.err and "404" in result.err
    assert not list(own_cache.glob("*"))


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
    default_encoder, tmp_path, monkeypatch, library, said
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
    assert started.wait(GIVE_UP_SECONDS)
    encoder.close()
    assert hung_up.wait(GIVE_UP_SECONDS)
