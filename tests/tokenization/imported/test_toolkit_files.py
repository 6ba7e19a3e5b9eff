"""SentencePiece, subword-nmt, fastBPE, fairseq and Marian files, and finding a file at all."""

import io
import pickle
from pathlib import Path

import pytest
import sentencepiece
import yaml
from subword_nmt.apply_bpe import BPE
from tokenizers import ByteLevelBPETokenizer, CharBPETokenizer

from enc2dec import Enc2DecError, load_tokenizer, train_tokenizer
from enc2dec.tokenization.bpe.encoder import apply_merges
from enc2dec.tokenization.imported import hub
from tests.tokenization.imported.models import TEXTS

FIXTURES = Path(__file__).parents[2] / "fixtures"


@pytest.fixture(scope="module")
def folder(data):
    return data / "tokenizers"


@pytest.fixture(scope="module")
def english(folder):
    return lines_of(folder / "subword_nmt/corpus.en")


def lines_of(path):
    return path.read_bytes().decode().replace("\r\n", "\n").removesuffix("\n").split("\n")


def merged(tok, text, ranks):
    return [token for word in tok.first_symbols(text) for token in apply_merges(word, ranks)[0]]


@pytest.mark.parametrize("name", ["spm_bpe", "wmtende", "sp_regularization"])
def test_sentencepiece_equals_the_library(folder, english, name):
    path = folder / f"sentencepiece/{name}.model"
    tok, theirs = load_tokenizer(path), sentencepiece.SentencePieceProcessor(model_file=str(path))
    texts = [*TEXTS, *english[:200]]
    assert [row.tolist() for row in tok.encode_all(texts)] == theirs.encode(texts)
    assert [tok.tokenize(text) for text in texts] == theirs.encode(texts, out_type=str)
    ours = (tok.padding_index, tok.bos_index, tok.eos_index, tok.unk_index)
    specials = (theirs.pad_id(), theirs.bos_id(), theirs.eos_id(), theirs.unk_id())
    assert ours == tuple(None if index < 0 else index for index in specials)
    assert hasattr(tok, "merges") == (name == "spm_bpe")
    known = [ids for ids in theirs.encode(texts) if tok.unk_index not in ids]
    assert [tok.decode(ids) for ids in known] == theirs.decode(known)


def test_sentencepiece_merges_rebuild_its_tokens(folder, english):
    tok = load_tokenizer(folder / "sentencepiece/spm_bpe.model")
    ranks = {pair: rank for rank, pair in enumerate(tok.merges)}
    known = [text for text in english if tok.unk_index not in tok.encode(text)]
    assert len(known) > 500
    assert [merged(tok, text, ranks) for text in known] == [tok.tokenize(text) for text in known]


@pytest.mark.parametrize("share", [0.001, 0.3, 0.99])
def test_a_cut_sentencepiece_model_is_refused(folder, tmp_path, share):
    model = (folder / "sentencepiece/spm_bpe.model").read_bytes()
    (tmp_path / "m").write_bytes(model[: int(len(model) * share)])
    with pytest.raises(Enc2DecError, match="cut short"):
        load_tokenizer(tmp_path / "m")


@pytest.mark.parametrize("model_type", ["bpe", "unigram"])
def test_training_sentencepiece_equals_the_library(sample, model_type, capfd):
    tok = train_tokenizer(sample.trg, "sentencepiece", 500, model_type=model_type)
    assert capfd.readouterr() == ("", "")
    model, options = io.BytesIO(), {"model_type": model_type, "vocab_size": 500, "pad_id": 3}
    sentencepiece.SentencePieceTrainer.train(
        sentence_iterator=iter(sample.trg), model_writer=model, **options
    )
    theirs = sentencepiece.SentencePieceProcessor(model_proto=model.getvalue())
    assert list(tok.vocab)[4:] == theirs.id_to_piece(list(range(4, 500)))


@pytest.mark.filterwarnings("ignore::enc2dec.Enc2DecWarning")
@pytest.mark.parametrize("model_type", ["bpe", "unigram"])
def test_sentencepiece_sizes(model_type):
    def train(size):
        texts = ["abc defg", "x" * 5000]
        return train_tokenizer(texts, "sentencepiece", size, model_type=model_type)

    for size in (1, 11):
        with pytest.raises(Enc2DecError, match="smallest vocab_size that works is 12"):
            train(size)
    assert len(train(12)) == 12
    assert [note.code for note in train(500).notes] == ["long-lines", "stopped-early"]


def test_codes_give_subword_nmts_reference_output(folder, english):
    tok = load_tokenizer(folder / "subword_nmt/bpe.ref")
    expected = [line.strip(" ") for line in lines_of(folder / "subword_nmt/corpus.bpe.ref.en")]
    assert [" ".join(tok.tokenize(line)) for line in english] == expected
    assert tok.first_symbols("the") == [["t", "h", "e</w>"]]


@pytest.mark.parametrize(
    ("file", "as_subword_nmt"),
    [
        ("subword_nmt/testcode.v0.1", lambda lines: lines),
        ("subword_nmt/fr500", lambda lines: lines[1:]),
        ("fastbpe/codes", lambda lines: ["#version: 0.2", *(x.rsplit(" ", 1)[0] for x in lines)]),
    ],
)
def test_other_codes_equal_subword_nmt(folder, english, file, as_subword_nmt):
    tok = load_tokenizer(folder / file)
    theirs = BPE(io.StringIO("\n".join(as_subword_nmt(lines_of(folder / file)))))
    texts = [*TEXTS, "improvement 联合国", *english[:200]]
    assert [" ".join(tok.tokenize(text)) for text in texts] == list(map(theirs.segment, texts))
    plain = [text for text in english[:200] if text.isascii()]
    assert tok.unk_index not in tok.encode_all(plain).ids


@pytest.mark.parametrize("trainer", [CharBPETokenizer, ByteLevelBPETokenizer])
def test_a_pair_equals_the_library_that_trained_it(trainer, sample, tmp_path):
    theirs, texts = trainer(), [*TEXTS, *sample.trg[:200]]
    theirs.train_from_iterator(sample.trg, vocab_size=600, show_progress=False)
    theirs.save_model(str(tmp_path), "bpe")
    tok, expected = load_tokenizer(tmp_path / "bpe-merges.txt"), theirs.encode_batch(texts)
    assert [tok.encode(text) for text in texts] == [row.ids for row in expected]
    for text, row in list(zip(texts, expected, strict=True))[len(TEXTS) :]:
        if text.isascii():
            assert [(piece.start, piece.end) for piece in tok.pieces(text)] == row.offsets


def test_fairseq_numbers_its_lines_from_four(folder):
    tok = load_tokenizer(folder / "fairseq")
    tokens = [line.rsplit(" ", 1)[0] for line in lines_of(folder / "fairseq/dict.de.txt")]
    assert list(tok.vocab) == ["<s>", "<pad>", "</s>", "<unk>", *tokens]
    assert tok.encode("und , Und </s>", with_bos=True, with_eos=True) == [0, 6, 4, 3, 3, 2]


def test_marian_keeps_every_key_as_text(folder):
    path = folder / "marian/vocab.de.yml"
    tok, expected = load_tokenizer(path), yaml.load(path.read_bytes(), yaml.BaseLoader)
    assert tok.vocab == {token: int(index) for token, index in expected.items()}
    assert tok.encode("9.00 , </s>", with_eos=True) == [563, 2, 1, 0]
    assert (tok.bos_index, tok.padding_index) == (None, None)


def test_codes_take_their_ids_from_a_dictionary(tmp_path):
    (tmp_path / "bpecodes").write_text("l o 9\nlo w</w> 5\n")
    (tmp_path / "dict.en.txt").write_text("low 5\nlo@@ 3\nt 1\n")
    pair = load_tokenizer(tmp_path / "dict.en.txt", tmp_path / "bpecodes")
    for tok in (load_tokenizer(tmp_path), pair):
        assert (tok.encode("low lot lox"), tok.decoder_start_index) == ([4, 5, 6, 5, 3], 2)


SAVED_AS = {
    "crlf": lambda text: text.replace("\n", "\r\n").encode(),
    "cr": lambda text: text.replace("\n", "\r").encode(),
    "bom": lambda text: text.encode("utf-8-sig"),
    "utf-16": lambda text: text.encode("utf-16"),
    "loose": lambda text: f"\n{text}\n\n".replace("\n", " \n").encode(),
    "no-last-newline": lambda text: text[:-1].encode(),
}
TEXT_FORMATS = {
    "0.2": ("#version: 0.2\n# a\n#a \u2028</w>\n", "#a\u2028", ["#a\u2028"]),
    "0.1": ("a \x85\na\x85 </w>\n", "a\x85 a\x85a", ["a\x85", "a\x85@@", "a"]),
    "fastbpe": ("1 2 30\n12 3</w> 20\n", "123", ["123"]),
    "marian-quoted": ('"</s>": "0"\n"<unk>": "1"\n"a": "2"\n', "a b", ["a", "<unk>"]),
    "fairseq": ("1 30\n: 20\na: 10\n", "a: 1", ["a:", "1"]),
    "marian": (
        '</s>: 0\n<unk>: 1\nno: 2\n"\\x85": 3\n007: 4\n',
        "no 007 \x85",
        ["no", "007", "\x85"],
    ),
}


@pytest.mark.parametrize("saved_as", SAVED_AS)
@pytest.mark.parametrize("name", TEXT_FORMATS)
def test_a_text_format_reads_alike_however_it_was_saved(name, saved_as, tmp_path):
    content, text, tokens = TEXT_FORMATS[name]
    (tmp_path / "file").write_bytes(SAVED_AS[saved_as](content))
    assert load_tokenizer(tmp_path / "file").tokenize(text) == tokens


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"#version: 0.2\na b\nc\n", 'line 3: "c" is not two tokens'),
        (b"#version: 0.3\na b\n", "line 1: .* is not #version: 0.1 or"),
        (b"a b 3\nc d\ne f 1\n", "line 2: .* two tokens and a count"),
        (b"sun 3\nsea x\nsky 1\n", "line 2: .* a space and a count"),
        (b"sun 3\nsea 2\nsun 1\n", 'line 3: "sun" already has the id 4'),
        (b"</s>: 0\n<unk>: 1\nsun: x\n", 'line 3: "sun" has the id "x"'),
        (b"</s>: 0\n<unk>: 1\nsun: 1\n", "line 3: .* listed twice"),
        (b'</s>: 0\n<unk>: 1\n"sun: 2\nsea: 3\n', "line 3: this is not valid YAML"),
        (b"</s>: 0\n<unk>: 1\n\x01: 2\n", "line 3: this is not valid YAML"),
        (b"</s>: 0\n<unk>: 1\nsun: !!python/name:os.getcwd 2\n", "line 3: this is not a token"),
        (b'// mine\n{"sun": 0}', "line 1: this is not valid JSON"),
        (b"sun: 0\nsea: 1\n", "has no </s>"),
        ("#version: 0.2\nĠ t\n".encode(), "belong to a vocab.json"),
        ('{"Ġ": 0, "t": 1}'.encode(), "without its merges"),
        (b"hello world\ngood night\n", "not a tokenizer that enc2dec reads"),
        (b"\n\n", "empty"),
        (pickle.dumps({"sun": 0}), "pickle"),
        (pickle.dumps({"sun": 0}, protocol=0), "pickle"),
        (b"PK\x03\x04", "archive"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_broken_file_names_its_line(content, message, tmp_path):
    (tmp_path / "file").write_bytes(content)
    with pytest.raises(Enc2DecError, match=message) as caught:
        load_tokenizer(tmp_path / "file")
    assert caught.value.path == str(tmp_path / "file")


@pytest.mark.parametrize(
    "path", ["tok.json", "out/spm.model", "./t5", "~/t5", "here/t5", "a/b/c", Path("t5"), "m:Tok"]
)
def test_a_mistyped_path_is_not_looked_for_online(path, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "here").mkdir()
    monkeypatch.setattr(hub, "_download", lambda *_: pytest.fail("it went online"))
    with pytest.raises(Enc2DecError, match="there is no such file"):
        load_tokenizer(path)


def test_a_folder_of_several_models_asks_which(folder):
    with pytest.raises(Enc2DecError, match=r"spm_bpe\.model.*Name the file"):
        load_tokenizer(folder / "sentencepiece")


@pytest.mark.parametrize(
    ("kind", "tokens", "eos"),
    [
        ("sentencepiece", ["▁low", "▁low", "e", "s", "t"], 2),
        ("huggingface", ["low", "low", "##est"], 1),
        ("dictionary", ["low", "<unk>"], 0),
        ("codes", ["low", "lo@@", "w@@", "e@@", "s@@", "t"], 2),
    ],
)
def test_format_version_1_still_opens(kind, tokens, eos):
    tok = load_tokenizer(FIXTURES / f"tokenizer-v1-{kind}.json")
    assert (tok.kind, tok.tokenize("low lowest"), tok.eos_index) == (kind, tokens, eos)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("oops\nt h\ni n\nth e</w>\n", 'line 1: "oops" is not two tokens'),
        ("the\t9\nof\t7\n", "line 1: .* is not a token, a space and a count"),
        ("version https://git-lfs.github.com/spec/v1\noid sha256:0\nsize 9\n", "Git LFS pointer"),
        ('{"</s>": 0, "<unk>": 1, "▁the": 2}', "lists SentencePiece pieces"),
    ],
)
def test_a_file_that_is_nearly_a_tokenizer_gets_its_cause(tmp_path, content, message):
    (tmp_path / "file").write_text(content, "utf-8")
    with pytest.raises(Enc2DecError, match=message):
        load_tokenizer(tmp_path / "file")


def test_the_command_prints_codes_pieces_as_the_tool_does(tmp_path, cli):
    (tmp_path / "bpe").write_text("#version: 0.2\nu f</w>\n")
    assert cli("encode", tmp_path / "bpe", "--tokens", "--text", "œuf")[1] == "œ@@ uf\n"
    with pytest.raises(Enc2DecError, match="only a BPE trained here"):
        load_tokenizer(tmp_path / "bpe").at_size(100)
