"""A toolkit's list of tokens. It splits at white space, so its text is already tokenised."""

from collections.abc import Sequence

from enc2dec.errors import Note
from enc2dec.tokenization.imported.document import Fields
from enc2dec.tokenization.records import Template
from enc2dec.tokenization.whole_lines import LineTokenizer
from enc2dec.vocab import Vocabulary

SPECIALS = ("<s>", "<pad>", "</s>", "<unk>")
"""In fairseq's order. Marian spells them alike, and has only the last two."""


class DictionaryTokenizer(LineTokenizer):
    kind = "dictionary"

    def __init__(self, vocabulary: Vocabulary, toolkit: str) -> None:
        ids, notes = vocabulary.ids, []
        if any(token.endswith("@@") or token.startswith("▁") for token in ids):
            message = "Its tokens are subwords, but it only looks them up: give it segmented text."
            notes.append(Note(message, "needs-segmenting"))
        super().__init__(vocabulary, notes)
        self.toolkit = toolkit
        self.bos_index, self.padding_index, self.eos_index, self.unk_index = map(ids.get, SPECIALS)
        self.src_template = Template(after=(ids["</s>"],))
        by_padding = toolkit == "marian" and self.padding_index is not None
        self.decoder_start_index = self.padding_index if by_padding else self.eos_index
        self._hidden = self._markers

    def look_up(self, token: str) -> int:
        """The id of a token met in the text, where a marker's spelling is an unknown word."""
        index = self.token_to_id(token)
        return self.token_to_id("<unk>") if index in self._hidden else index

    def _encode_lines(self, lines: Sequence[str]) -> list[list[int]]:
        # fairseq parts words at any white space, and Marian only at the plain space.
        space = " " if self.toolkit == "marian" else None
        return [[self.look_up(word) for word in line.split(space) if word] for line in lines]

    def _join(self, tokens: list[str]) -> str:
        return " ".join(tokens)

    def _fields(self) -> Fields:
        return {"toolkit": self.toolkit, "vocab": self._vocabulary.ids}
