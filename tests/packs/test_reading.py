"""A pack gives what its text gives, from files that stay on disk, or is refused by name."""

import json
import pickle
import shutil
import tracemalloc
from pathlib import Path

import numpy as np
import pytest

from enc2dec import (
    Config,
    Corpus,
    Enc2DecError,
    Pipeline,
    load_tokenizer,
    make_loader,
    train_tokenizer,
)
from enc2dec.packs import open_pack
from enc2dec.packs.manifest import ARRAYS, FILES
from enc2dec.scale.packing import pack_corpus
from tests.packs.cases import two_epochs, write_pairs

FIXTURES = Path(__file__).parents[1] / "fixtures"
pytestmark = pytest.mark.filterwarnings("ignore::enc2dec.Enc2DecWarning")


def text_and_pack(folder, count=120, **tokenizer):
    config = Config(corpus={"paths": write_pairs(folder / "a.tsv", count)}, tokenizer=tokenizer)
    return Pipeline(config), pack_corpus(config, folder / "a.pack")


@pytest.fixture(scope="module")
def both(tmp_path_factory):
    return text_and_pack(tmp_path_factory.mktemp("words"), kind="word", vocab_size=300)


@pytest.fixture
def copy(both, tmp_path):
    return Path(shutil.copytree(both[1].path, tmp_path / "copy"))


@pytest.mark.parametrize(
    ("tokenizer", "dtype"),
    [
        ({"kind": "char"}, "uint8"),
        ({"vocab_size": 400, "shared": True}, "uint16"),
        ({"style": "char-bpe", "vocab_size": 200}, "uint8"),
        ({"kind": "sentencepiece", "vocab_size": 150}, "uint8"),
        *(
            (dict.fromkeys(["src_file", "trg_file"], FIXTURES / f"tokenizer-v1-{kind}.json"), None)
            for kind in ("codes", "dictionary", "huggingface")
        ),
    ],
)
def test_every_kind_of_tokenizer_gives_the_batches_and_notes_of_the_text(
    tmp_path, tokenizer, dtype
):
    pipe, pack = text_and_pack(tmp_path, 40, **tokenizer)
    assert two_epochs(pack.loader) == two_epochs(pipe.loader)
    assert [(n, n.code, n.lines) for n in pack.notes] == [
        (n, n.code, n.lines) for n in pipe.input_notes
    ]
    assert dtype in (None, pack.trg.ids.dtype)


def test_an_id_past_sixteen_bits_is_kept(tmp_path):
    words = ["<pad>", "<start>", "<end>", "<unk>", *(f"w{n}" for n in range(4, 2**16 + 1))]
    (tmp_path / "v.json").write_text(json.dumps({word: at for at, word in enumerate(words)}))
    tok = load_tokenizer(tmp_path / "v.json")
    pack = pack_corpus(Corpus.from_pairs([("w65536 w4", "w65535")]), tmp_path / "p", tok, tok)
    assert next(iter(pack.loader())).src.tolist() == [[65536, 4]]


@pytest.mark.parametrize(
    "options",
    [
        {"batch_size": 7, "src_max": 5, "trg_max": 6, "overflow": "cut-keep-end", "src_end": True},
        {"max_tokens": 90, "order": "bucket", "seed": 3, "pad_to_multiple_of": 4},
        {"trg_max": 9, "overflow": "drop", "left_pad": "both", "time_major": True},
        {"max_memory": "40MiB", "model": "tiny", "order": "sorted"},
        {"batch_size": 9, "rank": 1, "world_size": 3},
        {"resident": True},
    ],
)
def test_a_loader_takes_the_options_of_make_loader(both, options):
    pipe, pack = both
    expected = two_epochs(make_loader, pipe.corpus, pipe.src_tok, pipe.trg_tok, **options)
    assert two_epochs(pack.loader, **options) == expected
    assert two_epochs(make_loader, pack, **options) == expected


def test_a_pipeline_takes_its_path(both):
    pipe, pack = both
    batching = {"document_tokens": 60, "max_tokens": 200}
    packed, text = (p.replace(batching=batching) for p in (Pipeline(pack.config), pipe))
    assert two_epochs(packed.loader) == two_epochs(text.loader)
    assert packed.notes == text.notes
    with pytest.raises(Enc2DecError, match="holds ids and not text"):
        packed.follow_line(2)
    with pytest.raises(Enc2DecError, match="already read and tokenised, so vocab_size cannot be"):
        packed.replace(tokenizer={"vocab_size": 99}).plan()
    with pytest.raises(Enc2DecError, match="another target tokenizer"):
        make_loader(pack, pipe.src_tok, pipe.src_tok)


def test_a_pack_outlives_the_tokenizer_file_that_made_it(tmp_path):
    train_tokenizer(["abc"], kind="char").save(file := tmp_path / "tok.json")
    pipe, pack = text_and_pack(tmp_path, 10, src_file=file, kind="char")
    train_tokenizer(["xyz"], kind="char").save(file)
    assert Pipeline(pack.config).src_tok.tokenize("ax") == ["a", "<unk>"]
    with pytest.raises(Enc2DecError, match="another source tokenizer"):
        pipe.replace(corpus=pack.config.corpus).plan()


def test_pairs_are_decoded_on_their_own_lines(tmp_path):
    pipe, pack = text_and_pack(tmp_path, 20, vocab_size=350)
    assert list(pack) == list(pipe.corpus) == list(pack.take(range(len(pack))))
    assert pack[pack.row_of(11)].src == "go <end> now 🦉"
    with pytest.raises(Enc2DecError, match="no pair starts on line 9"):
        pack.row_of(9)


def test_numpy_alone_reads_the_arrays(both):
    pipe, pack = both
    ids, offsets = (np.load(pack.path / f"trg.{n}.npy", mmap_mode="r") for n in ("ids", "offsets"))
    assert ids[offsets[5] : offsets[6]].tolist() == pipe.trg_tok.encode(pipe.corpus[5].trg)
    assert np.load(pack.path / "lines.npy").tolist() == pipe.corpus.lines.tolist()


def test_the_ids_are_neither_copied_nor_pickled(tmp_path):
    corpus = Corpus.from_pairs([("ab " * (300 + n % 7), "cd " * 300) for n in range(1200)])
    tok = train_tokenizer(["ab cd"], kind="char")
    pack = pack_corpus(corpus, tmp_path / "p", tok, tok)
    next(iter(pack.loader()))  # whatever is loaded once
    tracemalloc.start()
    loader = open_pack(tmp_path / "p").loader(batch_size=1, src_end=True)
    next(iter(loader))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < pack.src.ids.nbytes / 3
    assert len(pickle.dumps(loader.dataset)) < 5000
    assert len(pickle.dumps(pack)) < 5000


def test_a_spawned_worker_gives_the_same_batches(both):
    options = {"num_workers": 1, "multiprocessing_context": "spawn", "persistent_workers": True}
    assert two_epochs(both[1].loader, **options) == two_epochs(both[1].loader)


def test_a_worker_refuses_a_pack_that_was_replaced_under_it(copy):
    sent = pickle.dumps(open_pack(copy).loader().dataset)
    pack_corpus(Corpus.from_pairs([("other", "text")]), copy)
    with pytest.raises(Enc2DecError, match=r"src\.ids\.npy"):
        pickle.loads(sent)


def refusal(folder):
    with pytest.raises(Enc2DecError) as caught:
        open_pack(folder)
    return Path(caught.value.path).name, caught.value.cause


@pytest.mark.parametrize("name", FILES)
def test_a_file_that_is_short_long_or_missing_is_named(copy, name):
    whole = (copy / name).read_bytes()
    for damaged in (whole[:-2], whole[: len(whole) // 2], b"", whole + b"x", bytes(len(whole))):
        (copy / name).write_bytes(damaged)
        assert refusal(copy)[0] == name
    (copy / name).unlink()
    assert refusal(copy) == (name, "the pack lacks this file")


def test_a_file_of_the_same_size_from_another_pack_is_named(tmp_path):
    def packed(name, pairs):
        return pack_corpus(Corpus.from_pairs(pairs), tmp_path / name).path

    theirs = packed("theirs", [("ba", "z"), ("c", "xy")])
    for name in ("src.ids.npy", "trg.offsets.npy", "trg.tokenizer.json"):
        ours = packed("ours", [("ab", "uv"), ("c", "w")])
        assert (ours / name).stat().st_size == (theirs / name).stat().st_size
        shutil.copy(theirs / name, ours / name)
        assert refusal(ours)[0] == name


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"version": 2}, "this pack has format version 2"),
        ({"format": "other"}, "this does not describe a pack"),
        ({"arrays": {}}, "this does not list a pack's files"),
        ({"origin": 5}, 'the field "origin" is missing or damaged'),
    ],
)
def test_a_manifest_that_we_cannot_read_is_named(copy, change, cause):
    fields = json.loads((copy / "pack.json").read_text())
    (copy / "pack.json").write_text(json.dumps(fields | change))
    assert refusal(copy) == ("pack.json", cause)


def test_verify_finds_one_changed_bit(copy):
    open_pack(copy).verify()
    data = bytearray((copy / ARRAYS[0]).read_bytes())
    data[200] ^= 1
    (copy / ARRAYS[0]).write_bytes(data)
    with pytest.raises(Enc2DecError, match=r"src\.ids\.npy: this array has changed"):
        open_pack(copy).verify()


@pytest.mark.parametrize("path", [5, "no\0where", "nowhere", __file__, FIXTURES])
def test_what_is_no_pack_is_a_plain_error(path):
    with pytest.raises(Enc2DecError, match=r"a path|no pack here"):
        open_pack(path)


def test_version_1_still_opens():
    pack = open_pack(FIXTURES / "pack-v1")
    pack.verify()
    assert [(pair.src, pair.trg, pair.line) for pair in pack] == [
        ("sun", "so<unk>", 2),
        ("s<unk><unk>", "", 4),
        ("sun<unk>", "so<unk>", 5),
    ]
    batch = next(iter(pack.loader(order="file")))
    assert (batch.indices.tolist(), batch.trg_out.tolist()) == ([0, 2], [[4, 5, 3, 2]] * 2)
    assert [note.lines for note in pack.notes if note.code == "unknown"] == [(4, 5), (2, 5)]
    assert pack.config.tokenizer.kind == "char"
