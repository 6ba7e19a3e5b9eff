"""The merge lists of subword-nmt (versions 0.1 and 0.2) and of fastBPE, which adds a count."""

import re
from collections.abc import Sequence
from functools import cached_property
from itertools import pairwise

from enc2dec.errors import Enc2DecError, Note
from enc2dec.tokenization.base import Tokenizer, one_text
from enc2dec.tokenization.imported.dictionary import DictionaryTokenizer
from enc2dec.tokenization.imported.document import Document, Fields
from enc2dec.tokenization.spans import Spelling
from enc2dec.tokenization.whole_lines import LineTokenizer
from enc2dec.vocab import UNK, Vocabulary, special_tokens

WORD_END, CONTINUED = "</w>", "@@"
Pair = tuple[str, str]
_HEADER = r"#version:\s*(\S*).*|v3;.*"
_OPENNMT = "v3;false;true;false;<w>;</w>"
_COUNTED = r"[^ ]+ +[^ ]+ +[0-9]+"
_LATIN = [chr(code) for code in (*range(0x21, 0x7F), *range(0xA1, 0x100))]
_OWN_IDS = "BPE codes hold no ids, so these are enc2dec's. Give the model's dictionary for its own."


class CodesTokenizer(LineTokenizer):
    """Tokens are spelled as the tools print them: lo@@ wer."""

    kind = "codes"

    def __init__(
        self, merges: Sequence[Pair], glued: bool, dictionary: DictionaryTokenizer | None = None
    ) -> None:
        """`glued` says whether </w> starts out joined to a word's last character."""
        self._merges, self._glued, self._dictionary = tuple(merges), glued, dictionary
        if dictionary is None:
            super().__init__(_numbered(merges), [Note(_OWN_IDS, "own-ids")])
            return
        super().__init__(dictionary._vocabulary)
        self.padding_index, self.bos_index = dictionary.padding_index, dictionary.bos_index
        self.eos_index, self.src_template = dictionary.eos_index, dictionary.src_template
        self.decoder_start_index = dictionary.decoder_start_index

    @property
    def merges(self) -> list[Pair]:
        return list(self._merges)

    def first_symbols(self, text: str) -> list[list[str]]:
        """Each word as the symbols that merging starts from."""
        return [self._symbols(word) for word in _words(text)]

    def tokenize(self, text: str) -> list[str]:
        """As in the tools, a piece keeps its text even if its id is <unk>'s."""
        return [token for word in _words(one_text(text)) for token in self._segment(word)]

    @cached_property
    def _ranks(self) -> dict[Pair, int]:
        return {pair: rank for rank, pair in reversed(list(enumerate(self._merges)))}

    def _symbols(self, word: str) -> list[str]:
        return [*word[:-1], word[-1] + WORD_END] if self._glued else [*word, WORD_END]

    def _segment(self, word: str) -> list[str]:
        # Unlike tokenizers, these tools replace a pair everywhere before they look for the next.
        parts, ranks = self._symbols(word), self._ranks
        while known := [pair for pair in pairwise(parts) if pair in ranks]:
            best, merged = min(known, key=ranks.__getitem__), parts[:1]
            for part in parts[1:]:
                if (merged[-1], part) == best:
                    merged[-1] += part
                else:
                    merged.append(part)
            parts = merged
        *inner, last = filter(None, [*parts[:-1], parts[-1].removesuffix(WORD_END)])
        tokens = [*(part + CONTINUED for part in inner), last]
        return [UNK if self._vocabulary.ids.get(t, -1) in self._hidden else t for t in tokens]

    @cached_property
    def _hidden(self) -> set[int | None]:
        return self._markers

    def _encode_lines(self, lines: Sequence[str]) -> list[list[int]]:
        rows = [_words(line) for line in lines]
        distinct = {word for row in rows for word in row}
        ids = {word: self.tokens_to_ids(self._segment(word)) for word in distinct}
        return [[index for word in row for index in ids[word]] for row in rows]

    def _spell(self, token: str) -> Spelling:
        return token.removesuffix(CONTINUED).encode("utf-8", "replace")

    def _join(self, tokens: list[str]) -> str:
        return re.sub(f"{CONTINUED}( |$)", "", " ".join(tokens))

    def _fields(self) -> Fields:
        dictionary = None if self._dictionary is None else self._dictionary._fields()
        return {"glued": self._glued, "merges": self._merges, "dictionary": dictionary}


def _words(text: str) -> list[str]:
    return [word for word in text.strip("\r\n ").split(" ") if word]


def _numbered(merges: Sequence[Pair]) -> Vocabulary:
    """Codes name only the characters that merge, so all of Latin-1 is given ids as well."""
    made = ["".join(pair) for pair in merges]
    characters = sorted({*_LATIN, *"".join(symbol.removesuffix(WORD_END) for symbol in made)})
    tokens = [*special_tokens(mask=False)]
    for symbol in (*characters, *made):
        # A piece ends a word if </w> is in it, but also, in version 0.1, if </w> stayed apart.
        stem = symbol.removesuffix(WORD_END)
        tokens += [stem + CONTINUED, stem] if stem == symbol else [stem]
    return Vocabulary.from_tokens(dict.fromkeys(filter(None, tokens)))


def recognise(document: Document) -> bool:
    if not document.lines:
        return False
    first = document.lines[0][1]
    # The first merge can only join two characters, which sets codes apart from other text. The
    # second line may show it too, so that a broken first line can be named.
    early = rf"[^ ] +([^ ]?{WORD_END}|[^ ])( +[0-9]+)?"
    opens = any(re.fullmatch(early, line) for _, line in document.lines[:2])
    plain = document.mostly(r"[^ ]+ +[^ ]+") and not document.mostly(r"[^ ]+ +[0-9]+")
    return bool(re.fullmatch(_HEADER, first) or (opens and (plain or document.mostly(_COUNTED))))


def numbered_merges(document: Document) -> list[tuple[int, Pair]]:
    lines = document.lines[bool(re.fullmatch(_HEADER, document.lines[0][1])) :]
    counted = document.mostly(_COUNTED)
    pattern = r"([^ ]+) +([^ ]+)" + r" +[0-9]+" * counted
    merges = []
    for number, line in lines:
        if not (merge := re.fullmatch(pattern, line)):
            raise document.bad_line(number, line, "two tokens" + " and a count" * counted)
        merges.append((number, (merge[1], merge[2])))
    return merges


def read(document: Document, dictionary: DictionaryTokenizer | None = None) -> Tokenizer:
    number, first = document.lines[0]
    header = re.fullmatch(_HEADER, first)
    if header and header[1] not in ("0.1", "0.2") and first != _OPENNMT:
        raise document.bad_line(number, first, "#version: 0.1 or #version: 0.2")
    merges = [pair for _, pair in numbered_merges(document)]
    ends = [right for _, right in merges if right.endswith(WORD_END)]
    if not ends and any(left[0] in "Ġ▁" for left, _ in merges):
        cause = "these merges never end a word with </w>, so they belong to a vocab.json"
        raise Enc2DecError(cause, "Give that file too, or keep both in one folder.", document.name)
    if header:
        glued = header[1] == "0.2"
    else:  # the first merge that ends a word shows whether </w> stood alone before it
        glued = ends[0] != WORD_END if ends else document.mostly(_COUNTED)
    return CodesTokenizer(merges, glued, dictionary)
