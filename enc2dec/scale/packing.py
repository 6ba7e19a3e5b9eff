"""From text to a pack: train the tokenizers, then encode and append one shard after another."""

import hashlib
from pathlib import Path

from enc2dec.batching.sequences import Markers
from enc2dec.config import Config, CorpusSettings, TokenizerSettings
from enc2dec.corpus import Corpus
from enc2dec.corpus.shards import ShardedCorpus, open_shards
from enc2dec.errors import Enc2DecError
from enc2dec.files import StrPath
from enc2dec.packs import Pack, is_pack, open_pack
from enc2dec.packs.draft import Draft
from enc2dec.packs.manifest import Origin
from enc2dec.packs.place import Place, claim
from enc2dec.progress import Progress, silent
from enc2dec.scale.encoding import encode_shards
from enc2dec.scale.tokenizers import tokenizers_for
from enc2dec.text import quoted
from enc2dec.tokenization import CustomTokenizer, Tokenizer
from enc2dec.tokenization.brought import Brought, given_or_named
from enc2dec.workers import Workers, open_workers

READ_WHOLE = 2**25
"""Up to this many bytes of files, a training script reads the text in place of packing it."""


def pack_corpus(
    source: Config | Corpus,
    out: StrPath,
    src_tok: Tokenizer | CustomTokenizer | None = None,
    trg_tok: Tokenizer | CustomTokenizer | None = None,
    *,
    workers: int | None = 1,
    scheduler: str | None = None,
    progress: Progress = silent,
) -> Pack:
    """What `enc2dec pack` does. A tokenizer that is not given is loaded or trained.

    `workers=None` is one process a core. A script then needs `if __name__ == "__main__":`.
    """
    if not isinstance(source, Config | Corpus):
        remedy = 'Pass a Corpus, or a Config such as Config(corpus={"paths": ["pairs.tsv"]}).'
        raise Enc2DecError(f"{quoted(source)} cannot be packed", remedy)
    config = source if isinstance(source, Config) else Config()
    brought = bring(config, src_tok, trg_tok)
    with claim(out) as place, open_workers(None if scheduler else workers, scheduler) as pool:
        if isinstance(source, Corpus):
            big = ShardedCorpus.of(source)
        else:
            big = open_shards(config.corpus, scratch=place.scratch, workers=pool, progress=progress)
        write_pack(big, config, brought, place, pool, progress)
    return open_pack(out)


def packed_if_large(config: Config, out: StrPath, progress: Progress = silent) -> Config:
    """The same settings, or if their corpus is large or in many files, those of its pack."""
    paths = [Path(path).expanduser() for path in config.corpus.paths]
    if any(map(is_pack, paths)):
        return config
    if all(map(Path.is_file, paths)) and sum(path.stat().st_size for path in paths) <= READ_WHOLE:
        return config
    pack = pack_corpus(config, out, workers=None, progress=progress)
    return config.replace(corpus=CorpusSettings(paths=(pack.name,)))


def bring(
    config: Config,
    src_tok: Tokenizer | CustomTokenizer | None = None,
    trg_tok: Tokenizer | CustomTokenizer | None = None,
) -> Brought:
    """The tokenizers that need no training. It refuses what it can before any text is read."""
    for path in filter(is_pack, config.corpus.paths):
        raise Enc2DecError("this is a pack already", "Name the text that it came from.", path)
    src = given_or_named(src_tok, config.tokenizer.src_file)
    trg = given_or_named(trg_tok, config.tokenizer.trg_file)
    if any(tok is not None and tok.kind == "custom" for tok in (src, trg)):
        cause = "a custom tokenizer is code, so a pack cannot hold it"
        raise Enc2DecError(cause, "Use make_loader on the text, or a tokenizer from a file.")
    return src, trg


def write_pack(
    big: ShardedCorpus,
    config: Config,
    brought: Brought,
    place: Place,
    workers: Workers,
    progress: Progress = silent,
) -> int:
    """Return how many pairs an earlier run had written already: all, if the pack is there."""
    settings = config.tokenizer
    origin = _origin(big, config.corpus, settings, brought)
    if _is_there(place.out, origin.key, progress):
        place.discard()
        return len(big)
    with place.writing():
        draft = Draft.resume(place, origin.key)
    if draft is None:
        src, trg = tokenizers_for(big, settings, workers, brought, progress)
        Markers.of(src, trg)  # or no loader could use the pack
        notes = {"corpus": big.notes, "src": src.notes, "trg": trg.notes}
        with place.writing():
            draft = Draft.begin(place, origin, (src, trg), notes)
    start, toks = draft.manifest.pairs, draft.tokenizers
    for shard in encode_shards(big, toks, settings, workers, progress, keep_ids=True, start=start):
        with place.writing():
            draft.append(shard.ids, shard.unknown, shard.lines, shard.empty)
    with place.writing():
        draft.publish()
    return start


def _origin(
    big: ShardedCorpus, corpus: CorpusSettings, settings: TokenizerSettings, brought: Brought
) -> Origin:
    settings = settings.replace(device="cpu")  # which changes no id
    deciding = [big.fingerprint, settings.model_dump_json(exclude={"src_file", "trg_file"})]
    deciding += ["" if tok is None else tok.to_json() for tok in brought]
    return Origin(
        key=hashlib.sha256(ascii(deciding).encode()).hexdigest(),
        name=big.name,
        paths=big.paths,
        monolingual=big.monolingual,
        corpus=corpus,
        tokenizer=settings,
    )


def _is_there(out: Path, key: str, progress: Progress) -> bool:
    try:
        if (pack := open_pack(out)).manifest.origin.key != key:
            return False
        pack.verify(progress)
    except Enc2DecError:
        return False
    return True
