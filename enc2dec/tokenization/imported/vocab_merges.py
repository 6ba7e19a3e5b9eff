"""vocab.json with merges.txt: a BPE model without its surroundings, which its tokens give away."""

from enc2dec.errors import Enc2DecError
from enc2dec.text import quoted
from enc2dec.tokenization.base import Tokenizer
from enc2dec.tokenization.imported import codes, tokenizer_json
from enc2dec.tokenization.imported.document import Document, Fields
from enc2dec.tokenization.imported.word2id import bpe_flavour
from enc2dec.vocab import UNK, Vocabulary

_BYTES = {"type": "ByteLevel", "add_prefix_space": False, "trim_offsets": True, "use_regex": True}
_BERT = {"clean_text": True, "handle_chinese_chars": True, "strip_accents": None}
SURROUNDINGS: dict[str, Fields] = {
    "byte-level": {"normalizer": None, "pre_tokenizer": _BYTES, "decoder": _BYTES},
    "CharBPE": {
        "normalizer": {"type": "BertNormalizer", "lowercase": False, **_BERT},
        "pre_tokenizer": {"type": "BertPreTokenizer"},
        "decoder": {"type": "BPEDecoder", "suffix": codes.WORD_END},
    },
}


def read(vocab: Document, merges: Document, hints: Fields) -> Tokenizer:
    with vocab.blamed():
        ids = Vocabulary.from_word2id(vocab.fields).ids
    if (flavour := bpe_flavour(ids)) is None:
        cause = "this vocabulary is neither byte-level nor CharBPE, so its splitting is unknown"
        raise Enc2DecError(cause, "Give its tokenizer.json instead.", vocab.name)
    pairs = codes.numbered_merges(merges)
    for number, pair in pairs:
        if missing := [token for token in (*pair, "".join(pair)) if token not in ids]:
            cause = f"this merge needs {quoted(missing[0])}, which {vocab.name} lacks"
            raise Enc2DecError(
                cause, "Use two files that were saved together.", merges.name, number
            )

    model: Fields = {"type": "BPE", "vocab": ids, "merges": [list(pair) for _, pair in pairs]}
    fields = {"version": "1.0", **SURROUNDINGS[flavour], "model": model}
    if flavour == "CharBPE":
        model |= {"end_of_word_suffix": codes.WORD_END, "unk_token": UNK if UNK in ids else None}
    elif [ids.get(token) for token in ("<s>", "<pad>", "</s>")] == [0, 1, 2]:  # BART and RoBERTa
        ends = {"cls": ["<s>", 0], "sep": ["</s>", 2]}
        fields["post_processor"] = {"type": "RobertaProcessing", **ends}
    return tokenizer_json.from_fields(fields, hints)
