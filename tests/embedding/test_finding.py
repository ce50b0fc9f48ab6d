"""A model on this machine is found with no network, and its vectors have a key of their own."""

import json
import os
import shutil
from pathlib import Path

import pytest

from alias_tui.embedding.model import LANES, Model
from alias_tui.embedding.weights import ENGLISH, ENGLISH_ONNX, PINNED, hub_caches
from tests.embedding.hub import (
    CACHE_VARIABLES,
    HUB_CACHE_VARIABLES,
    ONNX_WEIGHTS,
    OTHER,
    OTHER_REVISION,
    pretend_downloaded,
    snapshot,
)
from tests.embedding.support import embed, python

ON_BOTH_BACK_ENDS = [None, pytest.param(OTHER, marks=pytest.mark.torch)]


@pytest.mark.parametrize("name", ON_BOTH_BACK_ENDS)
def test_a_cached_model_makes_no_network_call(hub, small, tmp_path, name):
    embed(name)
    hub.requests.clear()
    # As the proxy too, the stand-in sees a call to any other host.
    proxy = {f"{scheme}_proxy": hub.url for scheme in ("http", "https")}
    arguments = ("score", "turn on debug logging", "--json", "--root", small)
    environment = proxy | {"ALIAS_TUI_CACHE": str(tmp_path / "cold")}
    out = python("-m", "alias_tui", *arguments, "--model", name or ENGLISH, **environment)
    assert len(json.loads(out)["ways"]) == 2
    assert hub.requests == []


@pytest.mark.torch
def test_a_copy_that_sentence_transformers_has_serves_with_no_network(hub, monkeypatch):
    monkeypatch.setenv("ALIAS_TUI_ENCODER", "torch")
    by_torch = embed()
    monkeypatch.delenv("ALIAS_TUI_ENCODER")
    hub.requests.clear()
    assert embed() == pytest.approx(by_torch) and hub.requests == []
    monkeypatch.setenv("ALIAS_TUI_ENCODER", "onnx")
    embed()
    assert ONNX_WEIGHTS in hub.fetched()
    monkeypatch.delenv("ALIAS_TUI_ENCODER")
    assert Model.choose().weights.backend == "onnx"


@pytest.mark.parametrize(
    ("backend", "repository"),
    [("onnx", ENGLISH_ONNX), pytest.param("torch", ENGLISH, marks=pytest.mark.torch)],
)
def test_the_folder_that_we_downloaded_is_a_model(
    hub, models, gate, monkeypatch, backend, repository
):
    monkeypatch.setenv("ALIAS_TUI_ENCODER", backend)
    assert gate("--record").code == 0
    monkeypatch.delenv("ALIAS_TUI_ENCODER")
    hub.requests.clear()
    folder = snapshot(models, repository)
    above = folder.parent.parent
    renamed = shutil.copytree(above, models / "renamed", symlinks=True)
    copied = shutil.copytree(folder, models / folder.name)
    for each in (folder, above, renamed, copied):
        assert Model.choose(str(each)).short_name == "all-MiniLM-L6-v2"
        assert embed(str(each)) == pytest.approx(embed())
    result = gate("--model", above)
    assert result.code == 0 and result.json["baseline"] and hub.requests == []


def test_a_downloaded_folder_keeps_its_models_name_and_lane(models):
    for repository, lane in ((OTHER, "en"), (LANES["multi"], "multi")):
        pretend_downloaded(models, repository, "c" * 40)
        folder = pretend_downloaded(models, repository, "d" * 40)
        model = Model.choose(str(folder.parent.parent))
        assert (model.name, model.lane) == (str(folder), lane)
        assert model.short_name == Model.choose(repository).short_name


@pytest.mark.parametrize("damage", ["empty", "links to nowhere", "cut short"])
def test_an_unusable_folder_names_a_cure_and_is_left_alone(hub, models, gate, tmp_path, damage):
    embed()
    folder = models / "copy"
    if damage == "empty":
        folder.mkdir()
    else:
        shutil.copytree(snapshot(models, ENGLISH_ONNX), folder, symlinks=damage != "cut short")
    if damage == "cut short":
        os.truncate(folder / ONNX_WEIGHTS, 1000)
    hub.requests.clear()
    result = gate("--model", folder)
    assert result.code == 2 and "not a usable model" in result.err and "cp -RL" in result.err
    assert hub.requests == []


@pytest.mark.parametrize("name", ON_BOTH_BACK_ENDS)
def test_sentence_transformers_home_holds_the_models(hub, models, monkeypatch, name):
    monkeypatch.setenv("SENTENCE_TRANSFORMERS_HOME", str(models.parent / "own"))
    embed(name)
    assert list(models.parent.glob("own/models--*")) and not models.exists()
    hub.requests.clear()
    embed(name)
    # A model in the hub's own cache is still found.
    (models.parent / "own").rename(models)
    embed(name)
    assert hub.requests == []


@pytest.mark.parametrize("variable", [*HUB_CACHE_VARIABLES, "XDG_CACHE_HOME"])
def test_we_look_where_the_hubs_client_does(monkeypatch, variable):
    for name in CACHE_VARIABLES:
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv(variable, "~/somewhere")
    theirs = python("-c", "from huggingface_hub.constants import HF_HUB_CACHE as c; print(c)")
    assert hub_caches() == [Path(theirs.strip())]


def test_the_key_follows_the_back_end_and_the_revision(models, monkeypatch):
    keys = [Model.choose().cache_key(), Model.choose(OTHER).cache_key()]
    monkeypatch.setitem(PINNED, ENGLISH_ONNX, PINNED[ENGLISH])
    keys.append(Model.choose().cache_key())
    monkeypatch.setenv("ALIAS_TUI_ENCODER", "torch")
    keys.append(Model.choose().cache_key())
    for revision in ("b" * 40, "c" * 40):
        pretend_downloaded(models, OTHER, revision)
        keys.append(Model.choose(OTHER).cache_key())
    assert len(set(keys)) == len(keys)


def test_vectors_of_an_unknown_revision_are_not_read_by_another_run(models):
    script = f"from alias_tui.embedding.model import Model; print(Model({OTHER!r}).cache_key())"
    assert python("-c", script) != python("-c", script)
    pretend_downloaded(models, OTHER, OTHER_REVISION)
    assert python("-c", script) == python("-c", script)


def test_the_key_is_the_same_after_the_download(hub):
    before = Model.choose().cache_key()
    embed()
    assert Model.choose().cache_key() == before


def test_the_key_imports_nothing_heavy(models):
    script = f"""
import sys
from alias_tui.embedding import encoder_process, loader
from alias_tui.embedding.model import Model
for name in (None, {OTHER!r}, "ways"):
    Model.choose(name).cache_key()
print(*sys.modules)
"""
    heavy = {"huggingface_hub", "onnxruntime", "tokenizers", "torch", "sentence_transformers"}
    assert not heavy & set(python("-c", script).split())
