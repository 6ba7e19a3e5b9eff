"""Each style against the trainer that it reproduces: merge for merge, and id for id."""

import io
import json

import pytest
from tokenizers import CharBPETokenizer, Tokenizer, models, pre_tokenizers, trainers

from enc2dec import Enc2DecError, train_tokenizer
from enc2dec.corpus import read_lines

SPECIALS = ["<pad>", "<start>", "<end>", "<unk>"]
TEXTS = {
    "multi30k": ["multi30k/val.de.gz", "multi30k/test_2016_flickr.fr.gz"],
    "noisy": ["enc2dec_original/trg_train.txt"],
    "scripts": [f"ntrex/newstest2019-ref.{code}.txt" for code in ("hin", "arb", "rus", "tha")],
    "chinese": ["ntrex/newstest2019-ref.zho-CN.txt"],
}


@pytest.fixture(scope="module", params=TEXTS)
def lines(request, data):
    return [line for path in TEXTS[request.param] for line in read_lines(data / path).lines[:1500]]


def library(style, lines, size, **options):
    theirs = Tokenizer(models.BPE(unk_token="<unk>"))
    if style == "gpt2":
        theirs.pre_tokenizer = pre_tokenizers.ByteLevel(add_prefix_space=False)
        options["initial_alphabet"] = pre_tokenizers.ByteLevel.alphabet()
    else:
        theirs.pre_tokenizer = pre_tokenizers.Metaspace()
    options |= {"vocab_size": size, "special_tokens": SPECIALS, "show_progress": False}
    theirs.train_from_iterator(lines, trainers.BpeTrainer(**options))
    return theirs


def assert_same(ours, theirs, lines=()):
    model = json.loads(theirs.to_str())["model"]
    assert ours.merges == list(map(tuple, model["merges"]))
    assert ours.vocab == model["vocab"]
    encoded = theirs.encode_batch(list(lines))
    assert [row.tolist() for row in ours.encode_all(lines)] == [e.ids for e in encoded]


@pytest.mark.parametrize("style", ["metaspace", "gpt2"])
def test_tokenizers(style, lines):
    ours = train_tokenizer(lines[50:], style=style, vocab_size=6000)
    assert_same(ours, library(style, lines[50:], 6000), lines[:200])


def test_a_merge_that_spells_a_special_token_reuses_its_id(sample):
    lines = [line.replace("e", "<unk>") for line in sample.src[:200]]
    ours = train_tokenizer(lines, style="metaspace", vocab_size=900)
    assert "<unk>" in map("".join, ours.merges)
    assert_same(ours, library("metaspace", lines, 900))


def test_minimum_count_and_longest_token(sample):
    ours = train_tokenizer(
        sample.trg, style="gpt2", min_count=3, max_token_length=5, vocab_size=999
    )
    # The library's bound is exclusive.
    assert_same(ours, library("gpt2", sample.trg, 999, min_frequency=3, max_token_length=6))
    assert max(len(left + right) for left, right in ours.merges) == 5


def test_char_bpe(lines):
    ours = train_tokenizer(lines, style="char-bpe", vocab_size=3000)
    theirs = CharBPETokenizer()
    normal = map(theirs.normalizer.normalize_str, lines)
    words = [word for line in normal for word, _ in theirs.pre_tokenizer.pre_tokenize_str(line)]
    characters = set("".join(words))
    if len(characters) > 1000:  # which of the equally rare ones it keeps is left to chance
        counts = dict.fromkeys(characters, 0)
        for character in "".join(words):
            counts[character] += 1
        characters = set(sorted(characters, key=lambda c: (-counts[c], c))[:1000])
    # Left alone, the library numbers these in hash order, and differs from run to run.
    ends = sorted({word[-1] + "</w>" for word in words if word[-1] in characters})
    fixed = {
        "special_tokens": SPECIALS + sorted(characters) + ends,
        "initial_alphabet": list(characters),
    }
    theirs.train_from_iterator(lines, vocab_size=3000, show_progress=False, **fixed)
    plain = json.loads(theirs.to_str()) | {"added_tokens": []}
    assert_same(ours, Tokenizer.from_str(json.dumps(plain)), lines[:200])


def test_subword_nmt_reference_codes_and_output(data):
    folder = data / "tokenizers/subword_nmt"
    lines, codes, output = (
        read_lines(folder / name).lines for name in ("corpus.en", "bpe.ref", "corpus.bpe.ref.en")
    )
    tok = train_tokenizer(lines, style="subword-nmt", vocab_size=1500)
    tok = tok.at_size(len(tok) - len(tok.merges) + 1000)
    assert [" ".join(pair) for pair in tok.merges] == list(codes[1:])
    for line, expected in zip(lines, output, strict=True):
        pieces = [t[:-4] if t.endswith("</w>") else t + "@@" for t in tok.tokenize(line)]
        assert " ".join(pieces) == expected


def test_subword_nmt_itself(lines):
    from subword_nmt.learn_bpe import learn_bpe

    # It breaks its own rule on words that hold another kind of space.
    lines, codes = [" ".join(line.split()) for line in lines[::8]], io.StringIO()
    learn_bpe(lines, codes, 500)
    ours = train_tokenizer(lines, style="subword-nmt", vocab_size=2500).merges[:500]
    assert [" ".join(pair) for pair in ours] == codes.getvalue().split("\n")[1:-1]


def test_the_shortest_piece_wins_a_tie_as_in_sentencepiece(sample):
    import sentencepiece

    lines = [" ".join(filter(str.isalpha, line.split())) for line in sample.src]
    model = io.BytesIO()
    options = {"model_type": "bpe", "vocab_size": 400, "character_coverage": 1, "minloglevel": 2}
    sentencepiece.SentencePieceTrainer.train(
        sentence_iterator=iter(lines), model_writer=model, **options
    )
    theirs = sentencepiece.SentencePieceProcessor(model_proto=model.getvalue())
    pieces = [piece for piece in map(theirs.id_to_piece, range(3, 400)) if len(piece) > 1]

    def ours(tie):
        tok = train_tokenizer(lines, style="metaspace", tie=tie, vocab_size=401)
        return list(map("".join, tok.merges))

    assert ours("shortest") == pieces != ours("smallest-ids")


def test_an_alphabet_with_no_bytes_must_fit_whole():
    with pytest.raises(Enc2DecError, match="smallest vocab_size that works is 12"):
        train_tokenizer(["abcdefg"], style="metaspace", vocab_size=5)


@pytest.mark.parametrize(
    ("style", "text", "decoded"),
    [
        ("metaspace", "up▁down", "up down"),
        ("subword-nmt", "a</w>b", "a b"),
        ("char-bpe", "It's", "It ' s"),
        ("gpt2", " up▁down  a</w>b\xa0🦉", " up▁down  a</w>b\xa0🦉"),
    ],
)
def test_what_a_style_loses(style, text, decoded):
    tok = train_tokenizer([text], style=style)
    assert tok.decode(tok.encode(text)) == decoded
