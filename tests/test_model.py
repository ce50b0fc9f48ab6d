"""Finding, downloading and mending the model, against a stand-in for the hub on loopback."""

import contextlib
import hashlib
import json
import os
import shutil
import socket
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.parse import urlsplit

import pytest

from alias_tui.scoring import hub_cache
from alias_tui.scoring.encoder import EncoderError
from alias_tui.scoring.encoder_process import EncoderProcess
from alias_tui.scoring.loader import load_encoder
from alias_tui.scoring.model import LANES, Model
from alias_tui.scoring.weights import ENGLISH, ENGLISH_ONNX, PINNED
from tests.support import CHECKOUT, write_way

OTHER, OTHER_REVISION = "someone/other", "a" * 40
ONNX_WEIGHTS = "onnx/model.onnx"
PLACES = ("SENTENCE_TRANSFORMERS_HOME", "HF_HUB_CACHE", "HUGGINGFACE_HUB_CACHE", "HF_HOME")


def quiet(status):
    """A report that nobody reads."""


class Hub(ThreadingHTTPServer):
    """Serves the real files. `send` decides how the ONNX weights' bytes go out."""

    def __init__(self, repositories):
        super().__init__(("127.0.0.1", 0), Answer)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.repositories = repositories
        self.requests = []
        self.is_silent = False
        self.send = lambda stream, content: stream.write(content)
        self.ended = threading.Event()

    def process_request(self, request, address):
        self.requests.append("a connection")
        super().process_request(request, address)

    def fetched(self):
        gets = [line for line in self.requests if line.startswith("GET") and "/resolve/" in line]
        return [line.split("/resolve/")[1].partition("/")[2] for line in gets]


class Answer(BaseHTTPRequestHandler):
    def do_GET(self):
        hub, path = self.server, urlsplit(self.path).path
        hub.requests.append(f"{self.command} {path}")
        if hub.is_silent:
            hub.ended.wait()
            return
        owner, name, _, *rest = f"{path.removeprefix('/api/models')}///".split("/")[1:]
        if f"{owner}/{name}" not in hub.repositories:
            self.send_error(404)
            return
        revision, files = hub.repositories[f"{owner}/{name}"]
        file = "/".join(filter(None, rest[1:]))
        listing = {"id": name, "sha": revision, "siblings": [{"rfilename": f} for f in files]}
        content = files[file].read_bytes() if file else json.dumps(listing).encode()
        is_large = len(content) > 10**6
        tag = hashlib.sha256() if is_large else hashlib.sha1(b"blob %d\0" % len(content))
        tag.update(content)
        self.send_response(200)
        self.send_header("Content-Length", str(len(content)))
        self.send_header("ETag", f'"{tag.hexdigest()}"')
        self.send_header("X-Repo-Commit", revision)
        self.end_headers()
        with contextlib.suppress(OSError):
            if self.command == "GET" and file == ONNX_WEIGHTS:
                hub.send(self.wfile, content)
            elif self.command == "GET":
                self.wfile.write(content)

    do_HEAD = do_GET

    def log_message(self, *_):
        """The server's `requests` is the log."""


@pytest.fixture(scope="module")
def originals():
    """The files of the default model for each back end, from the real hub if need be."""
    found = {}
    for backend in ("onnx", "torch"):
        with pytest.MonkeyPatch.context() as patch:
            patch.setenv("ALIAS_TUI_ENCODER", backend)
            model = Model.choose()
            load_encoder(model, quiet)
        folder = model.weights.folder
        files = filter(Path.is_file, folder.rglob("*"))
        found[backend] = {path.relative_to(folder).as_posix(): path for path in files}
    return found


@pytest.fixture
def models(originals, tmp_path, monkeypatch):
    """An empty cache of models, in place of the user's."""
    for name in PLACES:
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("HF_HOME", str(tmp_path / "models"))
    yield tmp_path / "models/hub"
    shutil.rmtree(tmp_path / "models", ignore_errors=True)


@pytest.fixture
def hub(originals, models, monkeypatch):
    # Formats that must not be downloaded. The stand-in cannot read them, should they be asked for.
    unwanted = dict.fromkeys(["pytorch_model.bin", "tf_model.h5", "openvino/config.json"])
    repositories = {
        ENGLISH_ONNX: (PINNED[ENGLISH_ONNX], originals["onnx"]),
        ENGLISH: (PINNED[ENGLISH], originals["torch"]),
        OTHER: (OTHER_REVISION, originals["torch"] | unwanted),
    }
    with Hub(repositories) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        monkeypatch.setenv("HF_ENDPOINT", server.url)
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        for name in ("HF_HUB_OFFLINE", "TRANSFORMERS_OFFLINE", "HF_TOKEN"):
            monkeypatch.delenv(name, raising=False)
        # If these decided when to give up, the tests would never end.
        monkeypatch.setenv("HF_HUB_ETAG_TIMEOUT", "1500000000")
        monkeypatch.setenv("HF_HUB_DOWNLOAD_TIMEOUT", "1500000000")
        yield server
        server.ended.set()
        server.shutdown()


@pytest.fixture
def kept_encoders():
    """Loading is what is tested here, so no command may skip it."""


@pytest.fixture
def small(tmp_path):
    write_way(tmp_path / "small", "ops/logging", "Logging", "debug log level")
    write_way(tmp_path / "small", "baking", "Bread", "flour oven")
    return tmp_path / "small"


@pytest.fixture
def gate(small, tmp_path, cli, monkeypatch):
    """The gate with no vector cached, so that it needs the model."""

    def run(*arguments):
        shutil.rmtree(tmp_path / "vectors", ignore_errors=True)
        monkeypatch.setenv("ALIAS_TUI_CACHE", str(tmp_path / "vectors"))
        return cli(small, "gate", "--json", *arguments)

    return run


def embed(name=None):
    return load_encoder(Model.choose(name), quiet).encode(["turn on debug logging"]).vectors


def python(*arguments, **environment):
    # What an earlier load set in this process must not do the new one's work for it.
    inherited = {name: value for name, value in os.environ.items() if "TELEMETRY" not in name}
    done = subprocess.run(
        [sys.executable, *map(str, arguments)],
        cwd=CHECKOUT,
        env=inherited | environment,
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stderr
    return done.stdout


def snapshot(models, repository, revision=None):
    folder = hub_cache.repository_folder(models, repository)
    return folder / "snapshots" / (revision or PINNED[repository])


def pretend_downloaded(models, repository, revision):
    folder = snapshot(models, repository, revision)
    (folder.parent.parent / "refs").mkdir(parents=True, exist_ok=True)
    (folder.parent.parent / "refs/main").write_text(revision)
    folder.mkdir(parents=True)
    (folder / "model.safetensors").touch()
    return folder


def test_the_default_model_is_fetched_at_its_pinned_revision(hub, gate):
    result = gate()
    assert result.code == 0 and "downloading all-MiniLM-L6-v2" in result.err
    assert hub.fetched() == ["tokenizer.json", ONNX_WEIGHTS]
    assert all(PINNED[ENGLISH_ONNX] in line for line in hub.requests if "/" in line)


@pytest.mark.parametrize("name", [None, OTHER])
def test_a_cached_model_makes_no_network_call(hub, small, tmp_path, name):
    embed(name)
    hub.requests.clear()
    # As the proxy too, the stand-in sees a call to any other host.
    proxy = {f"{scheme}_proxy": hub.url for scheme in ("http", "https")}
    arguments = ("score", "turn on debug logging", "--json", "--root", small)
    environment = proxy | {"ALIAS_TUI_CACHE": str(tmp_path / "cold")}
    out = python("-m", "alias_tui", *arguments, "--model", name or ENGLISH, **environment)
    assert json.loads(out)["ways"][0]["id"] == "ops/logging"
    assert hub.requests == []


def test_a_copy_that_sentence_transformers_has_serves_with_no_network(hub, monkeypatch):
    monkeypatch.setenv("ALIAS_TUI_ENCODER", "torch")
    by_torch = embed()
    monkeypatch.delenv("ALIAS_TUI_ENCODER")
    hub.requests.clear()
    assert embed() == pytest.approx(by_torch) and hub.requests == []
    monkeypatch.setenv("ALIAS_TUI_ENCODER", "onnx")
    assert embed() == pytest.approx(by_torch, abs=1e-5) and ONNX_WEIGHTS in hub.fetched()
    monkeypatch.delenv("ALIAS_TUI_ENCODER")
    assert Model.choose().weights.backend == "onnx"


@pytest.mark.parametrize(("backend", "repository"), [("onnx", ENGLISH_ONNX), ("torch", ENGLISH)])
def test_the_folder_that_we_downloaded_is_a_model(
    hub, models, gate, tmp_path, monkeypatch, backend, repository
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


def cut_short(path):
    os.truncate(path, path.stat().st_size // 2)


def interrupted(path):
    blob = path.resolve()
    cut_short(blob)
    blob.rename(f"{blob}.0123abcd.incomplete")
    path.unlink()


def blanked(path):
    path.write_bytes(bytes(path.stat().st_size))


@pytest.mark.parametrize("damage", [cut_short, interrupted, blanked])
@pytest.mark.parametrize(
    ("name", "file"),
    [(None, ONNX_WEIGHTS), (None, "tokenizer.json"), (OTHER, "model.safetensors")],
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


@pytest.mark.parametrize("name", [None, OTHER])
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


@pytest.mark.parametrize("variable", [*PLACES[1:], "XDG_CACHE_HOME"])
def test_we_look_where_the_hubs_client_does(monkeypatch, variable):
    for name in PLACES:
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv(variable, "~/somewhere")
    theirs = python("-c", "from huggingface_hub.constants import HF_HUB_CACHE as c; print(c)")
    assert hub_cache.roots() == [Path(theirs.strip())]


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
    script = f"from alias_tui.scoring.model import Model; print(Model({OTHER!r}).cache_key())"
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
from alias_tui.scoring import encoder_process, loader
from alias_tui.scoring.model import Model
for name in (None, {OTHER!r}, "ways"):
    Model.choose(name).cache_key()
print(*sys.modules)
"""
    heavy = {"huggingface_hub", "onnxruntime", "tokenizers", "torch", "sentence_transformers"}
    assert not heavy & set(python("-c", script).split())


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
