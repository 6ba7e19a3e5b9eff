"""Tokenizer files, ours and other tools'. One that loads must then encode, decode and save."""

import json
from importlib import import_module
from pathlib import Path
from random import Random
from typing import Any

from benchmarks.fuzz.corpora import PAIRS
from benchmarks.fuzz.mutation import mutate
from benchmarks.fuzz.target import Files, Target, damage_one
from benchmarks.fuzz.trees import mutate_tree
from enc2dec import load_tokenizer, train_tokenizer
from enc2dec.config.styles import STYLES
from enc2dec.export.tokenizers import FORMATS
from enc2dec.tokenization.imported.document import Document
from enc2dec.tokenization.imported.formats import read_tokenizer

LINES = [text for pair in PAIRS for text in pair]
TEXTS = [LINES[0], "", " a  sea\t<unk> </s> 🦉 語\0"]
_DICTIONARY = "the 9\nse@@ 4\na 3\n, 2\n"
_MARIAN = '</s>: 0\n<unk>: 1\nthe: 2\n",": 3\nse@@: 4\na: 5\n'
_HINTS = '{"eos_token": {"content": "</s>"}, "pad_token": "<pad>", "decoder_start_token_id": 0}'


def sound() -> list[Files]:
    bpe = {style: train_tokenizer(LINES, vocab_size=320, style=style) for style in STYLES}
    pieces = [train_tokenizer(LINES, "sentencepiece", 70, model_type=t) for t in ("bpe", "unigram")]
    word, codes = train_tokenizer(LINES, "word"), FORMATS["subword-nmt"](bpe["subword-nmt"])
    others = [
        *(FORMATS["tokenizer.json"](bpe[style]) for style in ("default", "metaspace", "gpt2")),
        *(FORMATS["vocab-merges"](bpe[style]) for style in ("gpt2", "char-bpe")),
        *({"tokenizer.json": text} for text in _by_the_library()),
        {"tokenizer.json": _by_the_library()[0], "tokenizer_config.json": _HINTS},
        codes,
        codes | {"dict.txt": _DICTIONARY},
        {"codes": "s e 9\nt h 5\nse a</w> 3\n", "vocab.yml": _MARIAN},
        {"dict.txt": _DICTIONARY},
        {"vocab.yml": _MARIAN},
        {"words.json": json.dumps(word.vocab)},
    ]
    inputs = [{name: text.encode() for name, text in files.items()} for files in others]
    imported = [read_tokenizer([Document(*file) for file in files.items()]) for files in inputs]
    saved = [*bpe.values(), *pieces, word, train_tokenizer(LINES, "char"), *imported[5::2]]
    inputs += [{"saved.json": tok.to_json().encode()} for tok in saved]
    return inputs + [{"a.model": vars(tok)["_model"]} for tok in pieces] * 2


def _by_the_library() -> list[str]:
    """Small likenesses of T5, BERT and RoBERTa."""
    library: Any = import_module("tokenizers")
    models, before, after = library.models, library.pre_tokenizers, library.processors
    tokens = [
        "<pad>",
        "</s>",
        "<unk>",
        "<s>",
        "▁",
        "a",
        "s",
        "e",
        "se",
        "sea",
        "##a",
        "##e",
        "##ea",
    ]
    ids = {token: index for index, token in enumerate(tokens)}

    t5 = library.Tokenizer(models.Unigram([(token, -1.5) for token in tokens], 2))
    t5.normalizer = library.normalizers.Sequence(
        [library.normalizers.NFKC(), library.normalizers.Replace(library.Regex(" {2,}"), " ")]
    )
    t5.pre_tokenizer, t5.decoder = before.Metaspace(), library.decoders.Metaspace()
    t5.post_processor = after.TemplateProcessing("$A </s>", special_tokens=[("</s>", 1)])

    bert = library.Tokenizer(models.WordPiece(ids, unk_token="<unk>"))
    bert.normalizer, bert.decoder = (
        library.normalizers.BertNormalizer(),
        library.decoders.WordPiece(),
    )
    bert.pre_tokenizer = before.BertPreTokenizer()
    bert.post_processor = after.BertProcessing(("</s>", 1), ("<s>", 3))

    merges = [("##e", "##a"), ("s", "##ea")]
    prefixed = library.Tokenizer(models.BPE(ids, merges, continuing_subword_prefix="##"))
    prefixed.pre_tokenizer = before.Sequence([before.Split("e", "isolated"), before.FixedLength(4)])
    prefixed.post_processor = after.Sequence([after.RobertaProcessing(("</s>", 1), ("<s>", 3))])
    prefixed.decoder = library.decoders.Sequence([library.decoders.Strip("a", 1, 0)])

    for tokenizer in (t5, bert, prefixed):
        tokenizer.add_special_tokens(tokens[:4])
    return [tokenizer.to_str() for tokenizer in (t5, bert, prefixed)]


def vary(random: Random, files: Files) -> Files:
    if "a.model" not in files:
        return damage_one(random, files)
    schema = import_module("sentencepiece.sentencepiece_model_pb2")
    as_json = import_module("google.protobuf.json_format")
    model = schema.ModelProto.FromString(files["a.model"])
    if random.random() < 0.8:  # its table of 240 kB would take every hit
        model.normalizer_spec.precompiled_charsmap = b""
    if random.random() < 0.6:
        try:
            changed = mutate_tree(random, as_json.MessageToDict(model))
            return {"a.model": as_json.ParseDict(changed, schema.ModelProto()).SerializeToString()}
        except (as_json.ParseError, TypeError, ValueError, OverflowError, SystemError):
            pass  # protobuf cannot hold that value
    return {"a.model": mutate(random, model.SerializeToString())}


def read(folder: Path) -> None:
    tok = load_tokenizer(folder)
    again = read_tokenizer([Document("saved", tok.to_json().encode("utf-8", "backslashreplace"))])
    markers = [tok.padding_index, tok.bos_index, tok.eos_index, tok.unk_index]
    markers += [tok.decoder_start_index, *tok.trg_template.before, *tok.trg_template.after]
    assert all(0 <= index < len(tok) for index in markers if index is not None)
    tok.decode(sorted(tok.vocab.values())[:400], skip_special=False)
    for text in TEXTS:
        ids = tok.encode(text)
        assert ids == again.encode(text), "it encodes otherwise once it has been saved"
        assert all(0 <= index < len(tok) for index in ids)
        tok.decode(ids), tok.tokenize(text), tok.pieces(text)
    tok.encode_all(TEXTS)
    if hasattr(tok, "merges") and hasattr(tok, "first_symbols"):
        tok.first_symbols(TEXTS[0])


TARGETS = {"tokenizer": Target(sound, read, vary)}
