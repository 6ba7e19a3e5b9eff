"""What word and character tokenizers share: each unit has one id, or it is <unk>."""

from collections.abc import Iterable

from enc2dec.config import TokenizerSettings
from enc2dec.errors import Note
from enc2dec.tokenization.base import Tokenizer
from enc2dec.tokenization.bpe.trace import Trace
from enc2dec.tokenization.imported.document import Fields, required
from enc2dec.tokenization.recipes import FromWords
from enc2dec.tokenization.table import WordTable
from enc2dec.vocab import Vocabulary, choose, room_left, special_tokens


class LookupTokenizer(Tokenizer):
    def _encode_word(self, word: str) -> list[int]:
        return [self.token_to_id(word)]

    def _fields(self) -> Fields:
        return {"vocab": self._vocabulary.ids}


class LookupRecipe(FromWords):
    """Only the counting is slow. Which units get an id is decided afterwards."""

    tokenizer: type[LookupTokenizer]

    def slow_settings(self, settings: TokenizerSettings) -> TokenizerSettings:
        return settings.replace(vocab_size=None, min_count=None, order="frequency", mask=False)

    def build(
        self, table: WordTable, trace: Trace | None, settings: TokenizerSettings
    ) -> Tokenizer:
        return self.tokenizer(*build_vocabulary(table, settings))

    def load(self, fields: Fields) -> Tokenizer:
        return self.tokenizer(saved_vocabulary(fields))


def saved_vocabulary(fields: Fields) -> Vocabulary:
    return Vocabulary.from_word2id(required(fields, "vocab", dict))


def build_vocabulary(
    table: WordTable, settings: TokenizerSettings
) -> tuple[Vocabulary, Iterable[Note]]:
    """Number the units that earn a place, and say how many did not."""
    specials = special_tokens(settings.mask)
    room = None
    if settings.size_limit:
        what = f"{len(specials)} special tokens and one {settings.kind}"
        room = room_left(settings.size_limit, len(specials) + 1, what) + 1
    first_seen = settings.order == "first-seen"
    chosen = choose(table.counts, room=room, min_count=settings.count_floor, first_seen=first_seen)
    vocabulary = Vocabulary.from_tokens([*specials, *(table.words[i] for i in chosen.tolist())])

    left_out = len(table.words) - len(chosen)
    unknown = table.counts.sum() - table.counts[chosen].sum()
    message = (
        f"{left_out:,} of {len(table.words):,} distinct {settings.kind}s have no id, so "
        f"{unknown:,} of the {table.counts.sum():,} in the training text become <unk>."
    )
    return vocabulary, [Note(message, "unknown")] if left_out else []
