"""What a visitor starts with: the sample, or what the teacher started the app on. Each is read and
trained once, for all."""

import os
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from threading import Lock
from typing import TYPE_CHECKING

from enc2dec.classroom.scene import BASE
from enc2dec.config import Config, CorpusSettings
from enc2dec.config.blocks import PATHS
from enc2dec.corpus import Corpus, sample_corpus
from enc2dec.packs import tokenised_for
from enc2dec.pipeline import Pipeline
from enc2dec.progress import Progress, silent
from enc2dec.tokenization import Tokenizer, load_tokenizer
from enc2dec.ui.readers import read_path
from enc2dec.ui.serving.folders import Folders
from enc2dec.ui.serving.hosting import is_local
from enc2dec.ui.work.cache import Shared

if TYPE_CHECKING:
    from enc2dec.ui.large.source import Large

START_VARIABLE = "ENC2DEC_START"
"""`enc2dec app` passes its settings in this, as TOML."""
OPENING = BASE
SAMPLE = sample_corpus()
OPENING_PAIR = (SAMPLE.src[0], SAMPLE.trg[0])

# The first paint waits for this one, so it trains no further than its own size.
_sample_pipe = Pipeline(OPENING, corpus=SAMPLE, _stages=Shared(), _train_ahead=False)
_lock = Lock()


@dataclass(frozen=True)
class Start:
    pipe: Pipeline
    tokenizers: dict[str, tuple[str, Tokenizer]]
    """For guests, each side's saved tokenizer and its name, in place of a path in the settings.
    For a pack, its own."""
    large: "Large | None" = None
    """What the pipeline's corpus is a sample of, if it is one."""


_starts: dict[tuple[str, bool], Start] = {}


@cache
def sample_pipeline() -> Pipeline:
    _sample_pipe.plan()
    return _sample_pipe


def start(progress: Progress = silent) -> Start:
    toml, local = os.environ.get(START_VARIABLE, ""), is_local()
    with _lock:
        if (toml, local) not in _starts:
            found = _open(Config.from_toml(toml), local, progress) if toml else None
            _starts[toml, local] = found or Start(sample_pipeline(), {})
        return _starts[toml, local]


def warm_up() -> None:
    """The server does this while the first browser is loading."""
    start()
    sample_pipeline()


def _open(config: Config, local: bool, progress: Progress) -> Start:
    tokenised_for(config, None)  # which refuses settings that disagree with a pack
    corpus = SAMPLE if config.corpus == CorpusSettings() else read_path(config.corpus, progress)
    large, tokenizers = None, {}
    if not isinstance(corpus, Corpus):
        from enc2dec.ui.large.source import Large

        large = Large(corpus, for_guests=not local)
        corpus, tokenizers = large.samples[0].corpus, dict(large.tokenizers)
        config = large.own_settings(config)
    if not local:  # from here on, nothing knows where on the server its files are
        for side in ("src", "trg"):
            if file := getattr(config.tokenizer, f"{side}_file"):
                tok = load_tokenizer(file)
                tok.notes = Folders([file]).notes(tok.notes)
                name = Path(file).name if Path(file).is_absolute() else file
                tokenizers[side] = (name, tok)
        corpus = corpus if corpus is SAMPLE or large else Folders(corpus.paths).corpus(corpus)
        config = config.replace(
            corpus={"paths": [Path(path).name for path in config.corpus.paths]},
            tokenizer={"src_file": None, "trg_file": None},
            blocks=dict.fromkeys((*PATHS, "text_source")),
        )
    src_tok, trg_tok = (tokenizers[s][1] if s in tokenizers else None for s in ("src", "trg"))
    pipe = Pipeline(
        config, corpus=corpus, src_tok=src_tok, trg_tok=trg_tok, _stages=Shared(progress)
    )
    pipe.plan()
    if large:
        large.start(pipe)
    return Start(pipe, tokenizers, large)
