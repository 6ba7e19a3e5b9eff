"""A pack's path may stand wherever a corpus's does, but no setting can change its ids."""

from pathlib import Path

from enc2dec.batching.encoding import tokenizers_of
from enc2dec.batching.tokenised import Tokenised
from enc2dec.config import Config
from enc2dec.config.base import Settings
from enc2dec.corpus import Corpus
from enc2dec.errors import Enc2DecError
from enc2dec.packs.manifest import is_pack
from enc2dec.packs.pack import Pack, open_pack
from enc2dec.packs.place import Place
from enc2dec.text import quoted
from enc2dec.tokenization import Tokenizer, load_tokenizer

_FREE = {"paths", "device", "src_file", "trg_file"}


def tokenised_for(
    config: Config,
    held: Corpus | Tokenised | None,
    src_tok: Tokenizer | None = None,
    trg_tok: Tokenizer | None = None,
) -> Tokenised | None:
    """What is held, or else what the settings name, unless that is text."""
    found = _pack_at(config.corpus.paths) if held is None else held
    if not isinstance(found, Tokenised):
        return None
    if isinstance(found, Pack):
        _check_settings(found, config)
    tokenizers_of(found, src_tok, trg_tok)
    return found


def _pack_at(paths: tuple[str, ...]) -> Pack | None:
    packs = [path for path in paths if is_pack(path) or Place(Path(path)).unfinished]
    if packs and len(paths) > 1:
        cause = "a pack holds both sides, but a second path is given"
        raise Enc2DecError(cause, "Name the pack alone.", packs[0])
    return open_pack(packs[0]) if packs else None


def _check_settings(pack: Pack, config: Config) -> None:
    """Each setting must be left as it is by default, or agree with the pack."""
    origin = pack.manifest.origin
    asked = _asked(config.corpus, origin.corpus) | _asked(config.tokenizer, origin.tokenizer)
    for key, value in asked.items():
        cause = f"this pack is already read and tokenised, so {key} cannot be {quoted(value)}"
        raise Enc2DecError(cause, "Leave that out, or pack the text again with it.", pack.name)
    files = (config.tokenizer.src_file, config.tokenizer.trg_file)
    src, trg = (load_tokenizer(file) if file else None for file in files)
    tokenizers_of(pack, src, trg)


def _asked(given: Settings, packed: Settings) -> dict[str, object]:
    changed = given.model_dump(exclude_defaults=True, exclude=_FREE)
    return {key: value for key, value in changed.items() if value != getattr(packed, key)}
