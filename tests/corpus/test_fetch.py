import threading

import pooch
import pytest

from enc2dec.corpus import DATASETS, fetch, fetch_corpus, read_corpus
from enc2dec.errors import Enc2DecError
from tests.corpus.mirror import read_manifest, send, serve, serve_mirror


@pytest.fixture(autouse=True)
def cache(tmp_path, monkeypatch):
    """An empty cache, and a mirror that is offline until a test starts one."""
    with serve(lambda request: None) as stopped:
        monkeypatch.setenv("ENC2DEC_MIRROR", stopped)
    monkeypatch.setenv("ENC2DEC_CACHE", str(tmp_path / "cache"))
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    return tmp_path / "cache"


@pytest.fixture
def mirror(data, monkeypatch, cache):
    with serve_mirror(data) as url:
        monkeypatch.setenv("ENC2DEC_MIRROR", url + "/")
        yield url


def files_in(folder):
    return sorted(path for path in folder.rglob("*") if path.is_file())


@pytest.mark.parametrize("name", DATASETS)
def test_the_table_equals_the_manifest(data, name):
    dataset = DATASETS[name]
    keys = ("repo", "commit", "licence", "credit", "path_in_repo", "sha256_original")
    listed = [row for row in read_manifest(data) if row["path"].startswith(f"{name}/")]
    shared = (dataset.repository, dataset.commit, dataset.licence, dataset.credit)
    assert sorted((*shared, file.path, file.sha256) for file in dataset.files.values()) == sorted(
        tuple(row[key] for key in keys) for row in listed
    )
    assert len(dataset.files) == len(dataset.splits) * len(dataset.languages)


def test_the_default_is_fetched_quietly_with_progress(mirror, data, capfd, monkeypatch):
    shares, logged = [], []
    monkeypatch.setattr(pooch.get_logger(), "handle", logged.append)
    corpus = fetch_corpus("multi30k", progress=lambda task, done: shares.append(done))
    expected = read_corpus(data / "multi30k/train.en.gz", data / "multi30k/train.de.gz")
    assert (corpus.name, corpus.digest) == ("Multi30k train en-de", expected.digest)
    assert "Elliott" in corpus.credit
    assert (shares[0], shares[-1], shares) == (0, 1, sorted(shares))
    assert len(set(shares)) > 4
    assert (logged, *capfd.readouterr()) == ([], "", "")


def test_each_ntrex_code_gives_its_language(mirror, data):
    files = {"zh": "zho-CN", "ja": "jpn", "ar": "arb", "hi": "hin", "th": "tha", "ru": "rus"}
    files |= {"fi": "fin", "am": "amh", "de": "deu", "fr": "fra"}
    assert set(DATASETS["ntrex"].languages) == {"en", *files}
    for code, name in files.items():
        corpus = fetch_corpus("ntrex", trg=code)
        text = (data / f"ntrex/newstest2019-ref.{name}.txt").read_text(encoding="utf-8")
        assert "\n".join(corpus.trg) + "\n" == text
        assert "CC BY-SA 4.0" in corpus.credit


def test_splits_and_directions(mirror):
    assert len(fetch_corpus("Multi30k", split="test", trg="FR")) == 1000
    assert fetch_corpus("multi30k", split="val", src="de").name == "Multi30k val de-en"
    assert fetch_corpus("ntrex", trg="en").name == "NTREX test fr-en"


def test_a_cached_corpus_needs_no_network_and_a_damaged_one_is_replaced(data, cache, monkeypatch):
    with serve_mirror(data) as url:
        monkeypatch.setenv("ENC2DEC_MIRROR", url)
        digest = fetch_corpus("multi30k", split="val").digest
        files_in(cache)[0].write_bytes(b"damaged\n")
        assert fetch_corpus("multi30k", split="val").digest == digest
    assert fetch_corpus("multi30k", split="val").digest == digest


def test_offline(cache):
    with pytest.raises(Enc2DecError, match="could not be reached"):
        fetch_corpus("ntrex")
    assert files_in(cache) == []


@pytest.mark.parametrize(
    ("answer", "cause"),
    [
        (lambda request: request.send_error(404), "HTTP 404"),
        (lambda request: send(request, b"Please log in"), "wrong checksum"),
        (lambda request: send(request, b"half", length=8), "connection broke"),
    ],
)
def test_a_bad_answer_leaves_nothing_behind(answer, cause, cache, monkeypatch):
    with serve(answer) as url:
        monkeypatch.setenv("ENC2DEC_MIRROR", url)
        with pytest.raises(Enc2DecError, match=cause):
            fetch_corpus("ntrex")
    assert files_in(cache) == []


def test_a_silent_server_is_given_up_on(monkeypatch):
    monkeypatch.setattr(fetch, "TIMEOUT_SECONDS", 0.05)
    finished = threading.Event()
    with serve(lambda request: finished.wait(30)) as url:
        monkeypatch.setenv("ENC2DEC_MIRROR", url)
        with pytest.raises(Enc2DecError, match="did not answer"):
            fetch_corpus("ntrex")
        finished.set()


def test_stopping_leaves_nothing_behind(mirror, cache):
    def stop(task, done):
        if done > 0.1:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        fetch_corpus("multi30k", progress=stop)
    assert files_in(cache) == []


def test_a_cache_that_cannot_be_written(cache):
    cache.write_text("a file, not a folder")
    with pytest.raises(Enc2DecError, match="ENC2DEC_CACHE"):
        fetch_corpus("ntrex")


@pytest.mark.parametrize(
    ("name", "options", "valid"),
    [
        ("wmt", {}, "multi30k, ntrex"),
        ("multi30k", {"trg": "cs"}, "en, de, fr"),
        ("multi30k", {"src": 1}, "en, de, fr"),
        ("multi30k", {"src": "en", "trg": "en"}, "en, de, fr"),
        ("multi30k", {"split": "dev"}, "train, val, test"),
    ],
)
def test_a_wrong_choice_lists_the_valid_ones(name, options, valid):
    with pytest.raises(Enc2DecError, match=valid):
        fetch_corpus(name, **options)
