"""The first half of a pipeline: config -> corpus -> tokenizers -> sequences."""

from functools import cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

from enc2dec.batching.encoding import check_corpus
from enc2dec.batching.sequences import Markers, Sequences
from enc2dec.batching.tokenised import Tokenised
from enc2dec.config import Config, TokenizerSettings
from enc2dec.corpus import Corpus
from enc2dec.corpus.opening import open_corpus
from enc2dec.errors import Enc2DecError, Note
from enc2dec.packs import tokenised_for
from enc2dec.progress import Progress, silent
from enc2dec.ragged import Ints
from enc2dec.stages import Stages
from enc2dec.text import quoted
from enc2dec.tokenization import Tokenizer, load_tokenizer
from enc2dec.tokenization.custom import CustomTokenizer, as_tokenizer
from enc2dec.tokenization.sides import Encoded, Side, encode_sides, learn_sides
from enc2dec.tokenization.training import slow_settings

if TYPE_CHECKING:
    once = cached_property
else:

    class once(cached_property):
        """Python 3.11's own has one lock for all instances, so visitors would train in turn."""

        def __get__(self, instance: object, owner: type | None = None) -> Any:
            if instance is None:
                return self
            return vars(instance).setdefault(self.attrname, self.func(instance))


class Encoding:
    """The stages that read text. `Pipeline` adds those that need only its ids and lengths."""

    def __init__(
        self,
        config: Config | None = None,
        *,
        corpus: Corpus | Tokenised | None = None,
        src_tok: Tokenizer | CustomTokenizer | None = None,
        trg_tok: Tokenizer | CustomTokenizer | None = None,
        progress: Progress = silent,
        _stages: Stages | None = None,
        _train_ahead: bool = True,
    ) -> None:
        """The app shares `_stages` among its visitors. For the one pipeline that its first paint
        waits for, it turns off `_train_ahead`, so that BPE stops at the size that was asked for.
        """
        if not isinstance(config, Config | None):
            remedy = "Make one with Config(...) or Config.load(path)."
            raise Enc2DecError(f"{quoted(config)} is not a Config", remedy)
        if corpus is not None:
            check_corpus(corpus)
        self.config = config or Config()
        self._corpus, self._progress = corpus, progress
        self._given = [None if tok is None else as_tokenizer(tok) for tok in (src_tok, trg_tok)]
        self._stages, self._train_ahead = _stages or Stages(progress), _train_ahead

    def replace(self, **changes: Any) -> Self:
        """The pipeline of `config.replace(**changes)`. It reuses every stage that still holds."""
        config = self.config.replace(**changes)
        corpus = self.origin if config.corpus == self.config.corpus else None
        (src, trg), progress, stages = self._given, self._progress, self._stages
        return type(self)(
            config,
            corpus=corpus,
            src_tok=src,
            trg_tok=trg,
            progress=progress,
            _stages=stages,
            _train_ahead=self._train_ahead,
        )

    @once
    def tokenised(self) -> Tokenised | None:
        """The pack that stands in for the text and the tokenizers, if there is one."""
        return tokenised_for(self.config, self._corpus, *self._given)

    @property
    def origin(self) -> Corpus | Tokenised:
        if self._corpus is None:
            self._corpus = self.tokenised or open_corpus(self.config.corpus, self._progress)
        return self._corpus

    @property
    def corpus(self) -> Corpus:
        if isinstance(origin := self.origin, Tokenised):
            raise origin.no_text()
        return origin

    @property
    def src_tok(self) -> Tokenizer:
        return self.tokenised.src_tok if self.tokenised else self._encoded.src.tok

    @property
    def trg_tok(self) -> Tokenizer:
        return self.tokenised.trg_tok if self.tokenised else self._encoded.trg.tok

    def side(self, name: str) -> Side:
        """The tokenizer, the ids and the training record of "src" or "trg"."""
        if name not in ("src", "trg"):
            raise Enc2DecError(f"there is no side {quoted(name)}", 'It should be "src" or "trg".')
        return self._encoded.src if name == "src" else self._encoded.trg

    @once
    def sequences(self) -> Sequences:
        settings = self.config.batching
        if self.tokenised:
            pairs = self.tokenised.sequences(settings.src_end)
        else:
            src, trg = self._encoded.src, self._encoded.trg
            markers = Markers.of(src.tok, trg.tok, settings.src_end)
            make = partial(Sequences.of, self.corpus, src.ids, trg.ids, markers)
            pairs = self._stages.get((self._encoded, markers), make)
        if (width := settings.document_tokens) is None:
            return pairs
        return self._stages.get((pairs, width), lambda: pairs.as_documents(width))

    def lengths_at(self, vocab_size: int, side: str = "trg") -> Ints:
        """Every line's length in tokens at another size. For BPE, no line is encoded again."""
        found, settings = self.side(side), self.config.tokenizer
        other = settings.replace(vocab_size=vocab_size)
        if not found.run.reaches(other):
            return self.replace(tokenizer=other).side(side).ids.lengths
        lengths, rows = found.run.line_lengths(found.run.tokenizer(other)), len(self.corpus)
        return lengths[:rows] if side == "src" else lengths[-rows:]  # a shared run holds both

    @property
    def input_notes(self) -> tuple[Note, ...]:
        """Those of the notes that no batch setting can change."""
        if self.tokenised:
            return self.tokenised.notes
        return (*self.corpus.notes, *self._encoded.notes(self.corpus.lines))

    @once
    def _encoded(self) -> Encoded:
        corpus, settings = self.corpus, self.config.tokenizer
        brought = (self._brought(0, settings.src_file), self._brought(1, settings.trg_file))
        if None not in brought:  # nothing is trained, so no other setting matters
            slow = TokenizerSettings(device=settings.device)
        else:
            slow = slow_settings(settings) if self._train_ahead else settings
        key = (corpus.digest, slow, *(tok and tok.fingerprint for tok in brought))
        task = partial(learn_sides, corpus.src, corpus.trg, slow, brought)
        runs = self._stages.get_slow(key, task, corpus.characters)
        return self._stages.get((runs, settings), lambda: encode_sides(runs, settings, brought))

    def _brought(self, side: int, file: str | None) -> Tokenizer | None:
        if self._given[side] is not None or not file:
            return self._given[side]
        return self._stages.get((file, _last_change(file)), partial(load_tokenizer, file))


def _last_change(file: str) -> tuple[int, int] | None:
    try:
        status = Path(file).expanduser().stat()
    except (OSError, ValueError, RuntimeError):  # a model's name, or an error that loading explains
        return None
    return status.st_mtime_ns, status.st_size
