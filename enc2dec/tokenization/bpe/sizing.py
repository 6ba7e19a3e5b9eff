"""How long a token may be, and how much of a training run fits in a vocabulary of a given size."""

from collections.abc import Iterable, Sequence
from itertools import islice

from enc2dec.config.styles import BpeRules
from enc2dec.errors import Note
from enc2dec.text import counted
from enc2dec.tokenization.bpe.trace import NEVER
from enc2dec.vocab import room_left, special_tokens

BYTES = {f"<0x{byte:02X}>": byte for byte in range(256)}
Merge = tuple[str, str]


def reserved_tokens(rules: BpeRules, mask: bool) -> list[str]:
    """The tokens that come before the alphabet. No text may turn into one by merging."""
    return [*special_tokens(mask), *(BYTES if rules.alphabet == "fallback" else ())]


def longest_token(rules: BpeRules) -> int:
    """The most first symbols that one token may cover. A longer pair is never merged."""
    return rules.max_token_length or NEVER


def fit(
    size: int, alphabet: Sequence[str], merges: Iterable[Merge], rules: BpeRules, mask: bool
) -> tuple[Sequence[str], list[Merge], list[Note]]:
    """Characters come first, then merges. Where bytes can stand in, the rarest give way."""
    reserved, specials = reserved_tokens(rules, mask), len(special_tokens(mask))
    if rules.alphabet == "fallback":
        room = room_left(size, len(reserved), f"{specials} special tokens and 256 bytes")
        if room < len(alphabet):
            message = (
                f"A vocabulary of {size:,} holds only {room:,} of the {len(alphabet):,} "
                "characters seen. The rarest are spelled in bytes, and merges begin only above "
                f"{len(reserved) + len(alphabet):,}."
            )
            return alphabet[:room], [], [Note(message, "tight-alphabet")]
    what = f"{specials} special tokens and an alphabet of {len(alphabet):,}"
    room_left(size, len(reserved) + len(alphabet), what)

    tokens, later = {*reserved, *alphabet}, iter(merges)
    made: list[Merge] = []
    # A merge whose text exists reuses its id, so one round may leave room for more.
    while more := list(islice(later, size - len(tokens))):
        tokens.update(map("".join, more))
        made += more
    message = (
        f"Asked for {size:,} tokens and reached {len(tokens):,}: after "
        f"{counted(len(made), 'merge')}, no pair is frequent enough."
    )
    return alphabet, made, [Note(message, "stopped-early")] * (len(tokens) < size)
