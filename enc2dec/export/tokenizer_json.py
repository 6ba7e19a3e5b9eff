"""Our rules as the pipeline of a Hugging Face tokenizer.json.

The special tokens are in the vocabulary but not under `added_tokens`. Listed there, a literal
"<end>" in a text would become the end marker, and the ids would no longer be ours.
"""

import json
from typing import Any

from enc2dec.config.styles import BpeRules
from enc2dec.errors import Enc2DecError
from enc2dec.tokenization import Tokenizer
from enc2dec.tokenization.bpe.spelling import SUFFIX
from enc2dec.tokenization.bpe.splitting import PATTERNS, PREFIX
from enc2dec.tokenization.bpe.tokenizer import BpeTokenizer
from enc2dec.tokenization.char import CharTokenizer
from enc2dec.tokenization.imported.hugging_face import HuggingFaceTokenizer
from enc2dec.vocab import UNK

Json = dict[str, Any]
_FUSE: Json = {"type": "Fuse"}
_METASPACE: Json = {
    "type": "Metaspace",
    "replacement": PREFIX,
    "prepend_scheme": "always",
    "split": True,
}
_BERT = {
    "clean_text": True,
    "handle_chinese_chars": True,
    "strip_accents": False,
    "lowercase": False,
}
_NORMALISERS = {"none": None, "nfkc": {"type": "NFKC"}, "bert": {"type": "BertNormalizer", **_BERT}}


def tokenizer_json(tok: Tokenizer) -> str:
    if isinstance(tok, HuggingFaceTokenizer):
        return json.dumps(tok._json, ensure_ascii=False)
    parts: Json
    model: Json = {"type": "BPE", "unk_token": UNK, "vocab": tok.vocab, "merges": []}
    if isinstance(tok, CharTokenizer):
        parts = {"normalizer": None, "pre_tokenizer": None, "decoder": _FUSE, "model": model}
    elif isinstance(tok, BpeTokenizer):
        rules = tok.rules
        parts = {
            "normalizer": _NORMALISERS[rules.normalise],
            "pre_tokenizer": _sequence("pretokenizers", _splitting(rules)),
            "decoder": _sequence("decoders", _decoding(rules)),
            "model": {
                **model,
                "merges": list(tok.ranks),
                "byte_fallback": rules.alphabet == "fallback",
                "end_of_word_suffix": SUFFIX if rules.marker == "suffix" else None,
            },
        }
    else:
        if tok.kind == "word":
            raise _refusal("NLTK's splitting", "Use save_word2id for its vocabulary.")
        cause = f"enc2dec does not convert a {tok.kind} tokenizer to tokenizer.json"
        raise Enc2DecError(cause, "Use its own files, or train a bpe.")
    empty = dict.fromkeys(["truncation", "padding", "post_processor"])
    return json.dumps({"version": "1.0", "added_tokens": [], **empty, **parts}, ensure_ascii=False)


def _splitting(rules: BpeRules) -> list[Json]:
    whole = (rules.normalise, rules.splitting, rules.marker)
    if rules.alphabet == "bytes":
        if rules.marker != "space":
            raise _refusal(f"bytes with a {rules.marker} marker", 'Train with marker "space".')
        is_gpt2 = rules.splitting == "gpt2"
        return [_byte_level(True)] if is_gpt2 else [_isolate(rules), _byte_level(False)]
    if rules.marker == "space":
        return [_isolate(rules)]
    if rules.splitting == "spaces":
        return [_METASPACE if rules.marker == "prefix" else _split({"String": " "}, "Removed")]
    if whole == ("bert", "punctuation", "suffix"):
        return [{"type": "BertPreTokenizer"}]
    what = f"a {rules.marker} marker with {rules.splitting} splitting"
    raise _refusal(what, 'Train with splitting "spaces", or with marker "space".')


def _decoding(rules: BpeRules) -> list[Json]:
    if rules.alphabet == "bytes":
        return [_byte_level(True)]
    steps = [{"type": "ByteFallback"}] * (rules.alphabet == "fallback")
    last: dict[str, Json] = {
        "space": _FUSE,
        "prefix": _METASPACE,
        "suffix": {"type": "BPEDecoder", "suffix": SUFFIX},
    }
    return [*steps, last[rules.marker]]


def _isolate(rules: BpeRules) -> Json:
    return _split({"Regex": PATTERNS[rules.splitting].pattern}, "Isolated")


def _split(pattern: Json, behavior: str) -> Json:
    return {"type": "Split", "pattern": pattern, "behavior": behavior, "invert": False}


def _byte_level(use_regex: bool) -> Json:
    options = {"add_prefix_space": False, "trim_offsets": True, "use_regex": use_regex}
    return {"type": "ByteLevel", **options}


def _sequence(key: str, steps: list[Json]) -> Json:
    return steps[0] if len(steps) == 1 else {"type": "Sequence", key: steps}


def _refusal(what: str, remedy: str) -> Enc2DecError:
    return Enc2DecError(f"tokenizer.json cannot express {what}, so nothing was written", remedy)
