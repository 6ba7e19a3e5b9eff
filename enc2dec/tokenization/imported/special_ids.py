"""Which of a Hugging Face tokenizer's tokens are special, and where they go.

tokenizer.json lists them without saying which is which. The model's settings files may say; if
they do not, a token's spelling does.
"""

from collections.abc import Iterable
from typing import Any

from enc2dec.tokenization.imported.document import Document, Fields
from enc2dec.tokenization.records import Template

SETTINGS_FILES = ("config.json", "special_tokens_map.json", "tokenizer_config.json")
SPELLINGS = {
    "pad_token": ("<pad>", "[PAD]", "<|pad|>"),
    "bos_token": ("<start>", "<s>", "<bos>", "[BOS]", "<|begin_of_text|>", "<|endoftext|>"),
    "eos_token": ("<end>", "</s>", "<eos>", "[EOS]", "<|end_of_text|>", "<|endoftext|>"),
    "unk_token": ("<unk>", "[UNK]", "<|endoftext|>"),
    "mask_token": ("<mask>", "[MASK]"),
}
DECODER_START = "decoder_start_token_id"


def hints_in(settings: Iterable[Document]) -> Fields:
    """What the settings files say about special tokens. A null says that there is none."""
    hints: Fields = {}
    for document in settings:
        for key in document.fields.keys() & {*SPELLINGS, DECODER_START}:
            value = document.fields[key]
            hints[key] = value.get("content") if isinstance(value, dict) else value
    return dict(sorted(hints.items()))


def special_token(role: str, hints: Fields, tokens: set[str], listed: set[str]) -> str | None:
    # Tokens that the file lists as special come first: BART has <|endoftext|> as a plain token.
    spellings = sorted(SPELLINGS[role], key=lambda token: token not in listed)
    candidates = [hints[role]] if role in hints else spellings
    return next((each for each in candidates if isinstance(each, str) and each in tokens), None)


def template_of(processor: Any) -> Template:
    """The ids that a post-processor puts around one sentence."""
    match processor:
        case {"processors": [*steps]}:
            return next(filter(None, map(template_of, steps)), Template())
        case {"cls": [_, int(first)], "sep": [_, int(last)]}:
            return Template((first,), (last,))
        case {"single": [*parts], "special_tokens": tokens}:
            at = ["Sequence" in part for part in parts].index(True)
            before, after = (
                tuple(i for part in side for i in tokens[part["SpecialToken"]["id"]]["ids"])
                for side in (parts[:at], parts[at + 1 :])
            )
            return Template(before, after)
    return Template()


def decoder_start(
    template: Template, pad: int | None, bos: int | None, eos: int | None
) -> int | None:
    """The convention of the models that use such a template, for when no config.json says."""
    if eos in template.after:
        if template.before or len(template.after) > 1:
            return template.after[-1]  # BART's </s>, or mBART's language
        if bos is None and pad is not None:
            return pad  # T5 and Marian
    return next((i for i in (bos, *template.before, eos) if i is not None), None)
