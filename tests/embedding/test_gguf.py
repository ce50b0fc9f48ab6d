"""A GGUF file runs on its own weights and tokenizer, or is refused with the cause."""

import contextlib
import shutil

import gguf
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from alias_tui.embedding import weights
from alias_tui.embedding.encoder import EncoderError
from alias_tui.embedding.gguf_file import GgufFile
from alias_tui.embedding.gguf_tokenizer import GgufTokenizer
from alias_tui.embedding.model import MAX_TOKENS, Model
from alias_tui.storage import places
from tests.embedding.gguf_files import convert
from tests.embedding.small_models import PIECES, write_small_gguf
from tests.embedding.support import embed, encoder_of, python
from tests.files import ADR, DEBUG_LOGGING, write

TEXTS = [ADR, DEBUG_LOGGING, "$ git log --oneline | head -5", "Café, naïve 日本語", "word " * 600]


@pytest.fixture(scope="module")
def small_gguf(tmp_path_factory):
    return write_small_gguf(tmp_path_factory.mktemp("gguf") / "small.gguf")


@pytest.fixture(scope="module")
def quantised_minilm(original_folder, tmp_path_factory):
    path = tmp_path_factory.mktemp("gguf") / "minilm.gguf"
    return convert(original_folder, path, gguf.GGMLQuantizationType.Q5_1)


@pytest.mark.torch
def test_unquantised_weights_give_the_default_models_vectors(
    original_folder, default_encoder, tmp_path
):
    ours = encoder_of(convert(original_folder, tmp_path / "whole.gguf")).encode(TEXTS)
    reference = default_encoder.encode(TEXTS)
    # llama.cpp's activation, which we follow, is an approximation of the original's.
    assert np.abs(ours.vectors - reference.vectors).max() < 1e-3
    assert ours.tokens == reference.tokens and ours.tokens[-1] > MAX_TOKENS


@pytest.mark.torch
def test_quantised_weights_are_the_ones_that_run(quantised_minilm, default_encoder):
    sentences = TEXTS[:-1]
    ours = encoder_of(quantised_minilm).encode(sentences).vectors
    cosines = (ours * default_encoder.encode(sentences).vectors).sum(axis=1)
    assert cosines.min() > 0.99 and cosines.max() < 0.9999
    model = Model.choose(str(quantised_minilm))
    assert model.is_engine_model and model.short_name.startswith("all-MiniLM-L6-v2-gguf-")


def test_a_gguf_file_needs_no_pytorch(small_gguf):
    script = f"""
import sys
from tests.embedding.support import embed
embed({str(small_gguf)!r})
print(*sys.modules)
"""
    assert not {"torch", "sentence_transformers"} & set(python("-c", script).split())


def test_our_reader_gives_what_the_librarys_reader_does(tmp_path):
    path = write_small_gguf(tmp_path / "small.gguf", matrix_type=gguf.GGMLQuantizationType.Q5_1)
    ours, theirs = GgufFile(path), gguf.GGUFReader(path)
    assert ours.value("tokenizer.ggml.tokens") == theirs.fields["tokenizer.ggml.tokens"].contents()
    for tensor in theirs.tensors:
        expected = gguf.dequantize(tensor.data, tensor.tensor_type)
        assert np.array_equal(ours.tensor(tensor.name), expected)


@pytest.mark.parametrize(
    ("text", "pieces"),
    [
        ("Turn ÓN\tlogging", ["turn", "on", "log", "##ging"]),
        ("debug, logx", ["debug", "[UNK]", "[UNK]"]),
        ("log[SEP]on", ["log", "[SEP]", "on"]),
        ("log" + "ging" * 30, ["log", *["##ging"] * 30]),
    ],
)
def test_the_tokenizer_splits_as_llama_cpp_does(small_gguf, text, pieces):
    ids, was_cut = GgufTokenizer(GgufFile(small_gguf)).tokenize(text, MAX_TOKENS)
    assert [PIECES[token_id] for token_id in ids] == ["[CLS]", *pieces, "[SEP]"] and not was_cut


def test_a_file_is_known_by_its_content(small_gguf, tmp_path):
    original = Model.choose(str(small_gguf))
    copy = Model.choose(str(shutil.copy(small_gguf, tmp_path / "renamed.bin")))
    other = Model.choose(str(write_small_gguf(tmp_path / "small.gguf", seed=1)))
    assert (copy.cache_key(), copy.short_name) == (original.cache_key(), original.short_name)
    assert other.cache_key() != original.cache_key() and other.short_name != original.short_name
    assert not original.is_engine_model


def test_installed_takes_the_engines_file_where_there_is_one(small_gguf):
    assert Model.choose(installed=True).close_call == 0.02
    write(places.engine_weights(), small_gguf.read_bytes())
    model = Model.choose(installed=True)
    assert (model.name, model.close_call) == (str(places.engine_weights()), 0.005)
    assert not Model.choose().is_gguf and not Model.choose(lane="multi", installed=True).is_gguf


def test_the_gate_runs_on_a_file(gate, small_gguf):
    assert gate("--model", small_gguf).json["passed"]


def spoil(tensors):
    tensors["blk.0.ffn_up.weight"][:] = np.nan


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"architecture": "llama"}, "its architecture is 'llama'"),
        ({"change": lambda writer: writer.add_pooling_type(gguf.PoolingType.CLS)}, "is CLS"),
        ({"change": lambda writer: writer.add_tokenizer_model("t5")}, "tokenizer is 't5'"),
        ({"change_tensors": lambda tensors: tensors.pop("token_types.weight")}, "no tensor named"),
        ({"change_tensors": spoil}, "its weights are damaged"),
    ],
)
def test_another_kind_of_model_is_exit_2_with_the_cause(gate, tmp_path, options, cause):
    result = gate("--model", write_small_gguf(tmp_path / "other.gguf", **options))
    assert (result.code, result.out) == (2, "")
    assert "other.gguf" in result.err and cause in result.err


def test_a_file_that_is_no_whole_model_is_exit_2_with_the_cause(
    gate, small_gguf, tmp_path, monkeypatch
):
    causes = {
        write(tmp_path / "short.gguf", small_gguf.read_bytes()[:-100]): "it is cut short",
        write(tmp_path / "page.gguf", "<html>Not found</html>"): "it is not a GGUF file",
        tmp_path / "missing.gguf": "cannot be read",
    }
    for path, cause in causes.items():
        result = gate("--model", path)
        assert result.code == 2 and path.name in result.err and cause in result.err
    monkeypatch.setattr(weights, "MAX_GGUF_BYTES", 1000)
    assert "the limit for a GGUF file" in gate("--model", small_gguf).err


@settings(max_examples=30)
@given(st.floats(0, 0.999))
def test_a_file_cut_anywhere_is_refused(small_gguf, tmp_path, share):
    content = small_gguf.read_bytes()
    path = write(tmp_path / "short.gguf", content[: 4 + int(share**4 * len(content))])
    with pytest.raises(EncoderError, match="cut short"):
        embed(path)


@settings(max_examples=60)
@given(st.integers(0, 1800), st.integers(0, 255))
def test_a_damaged_header_runs_or_is_refused(small_gguf, tmp_path, offset, byte):
    content = bytearray(small_gguf.read_bytes())
    content[offset] = byte
    with contextlib.suppress(EncoderError):
        assert np.isfinite(embed(write(tmp_path / "damaged.gguf", bytes(content)))).all()
