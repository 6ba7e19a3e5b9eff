"""What a visitor is auditing, and getting its report."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cache, partial
from typing import Any, TypeVar

import streamlit as st

from enc2dec.audit.example import dirtied_sample
from enc2dec.audit.records import Report
from enc2dec.charts.view import View
from enc2dec.config import CorpusSettings
from enc2dec.config.styles import BpeRules
from enc2dec.corpus import Corpus, Upload
from enc2dec.errors import Enc2DecError
from enc2dec.pipeline import Pipeline
from enc2dec.tokenization.bpe.tokenizer import BpeTokenizer
from enc2dec.ui import draw, snippet
from enc2dec.ui.audit import jobs
from enc2dec.ui.state import visitor
from enc2dec.ui.work import background

T = TypeVar("T")

_example = cache(dirtied_sample)


@dataclass(frozen=True, eq=False)
class Brought:
    """Files that were uploaded on this page, and how they were read."""

    corpus: Corpus
    settings: CorpusSettings

    def code(self, **more: Any) -> str:
        options = {k: v for k, v in self.settings.reading.items() if v is not None} | more
        arguments = [*map(repr, self.settings.paths), *(f"{k}={v!r}" for k, v in options.items())]
        return f"read_corpus({', '.join(arguments)})"


@dataclass(frozen=True, eq=False)
class Reading:
    """Uploads on their way in. Equal only to itself, so no other visitor's can stand in for it."""

    role: str
    uploads: list[Upload]
    settings: CorpusSettings


@dataclass
class Bench:
    """One visitor's choices here. They outlive a visit to another page, as uploaders do not."""

    subject: str = "example"
    """What is audited: "example", the app's "corpus", or the uploaded "files"."""
    seen: str = ""
    """The digest of the app's corpus, to notice when the visitor loads another."""
    files: Brought | None = None
    sets: list[Brought] = field(default_factory=list)
    reading: Reading | None = None
    reads: int = 0
    """Part of each uploader's key, so that the uploaders are empty again after a success."""
    held: dict[str, tuple[Any, Any]] = field(default_factory=dict)

    @property
    def corpus(self) -> Corpus:
        if self.subject == "files" and self.files:
            return self.files.corpus
        return _example()[0] if self.subject == "example" else visitor().pipe.corpus

    @property
    def against(self) -> list[Corpus]:
        own = [_example()[1]] if self.subject == "example" else []
        return own + [brought.corpus for brought in self.sets]


@dataclass(frozen=True)
class Audit:
    corpus: Corpus
    report: Report
    key: Any

    def draw(self, picture: View | draw.Packed, key: str) -> None:
        draw.view(picture, key, self._open)

    def draw_report(self, view: Callable[[Report, Corpus], View], key: str) -> None:
        """A view that the report alone decides."""
        make = partial(view, self.report, self.corpus)
        self.draw(background.remember_view((key, self.key), make), key)

    def _open(self, line: Any) -> None:
        """Home knows only the app's corpus, so a pair of any other goes there as if typed."""
        you = visitor()
        if self.corpus is you.pipe.corpus:
            draw.open_line(line)
        else:
            pair = self.corpus[self.corpus.row_of(line)]
            you.pair, you.line, st.session_state.go_home = (pair.src, pair.trg), None, True


def bench() -> Bench:
    found: Bench = st.session_state.setdefault("audit_bench", Bench())
    pipe = visitor().pipe
    if found.seen != pipe.corpus.digest:
        found.seen = pipe.corpus.digest
        found.subject = "example" if visitor().origin == "sample" else "corpus"
    return found


def fetch() -> Audit | None:
    """The audit, or None while progress is drawn in its place."""
    desk, pipe = bench(), visitor().pipe
    corpus, against = desk.corpus, desk.against
    named = ((c.digest, c.name, c.paths, c.notes) for c in (corpus, *against))
    key: tuple[Any, ...] = ("audit", *named)
    options = {}
    if desk.subject != "files" and _can_lose(pipe):  # its tokenizers are not for those files
        options = {
            "src_tok": pipe.src_tok,
            "trg_tok": pipe.trg_tok,
            "batching": pipe.config.batching,
        }
        key += (pipe.src_tok.fingerprint, pipe.trg_tok.fingerprint, pipe.config.batching)
    task = background.Task(key, partial(jobs.audit, corpus, against, options))
    report = result("Auditing", task, corpus)
    return None if report is None else Audit(corpus, report, key)


def _can_lose(pipe: Pipeline) -> bool:
    """The default BPE with no limit loses nothing, and checking that is most of an audit's time."""
    toks, limits = (pipe.src_tok, pipe.trg_tok), pipe.config.batching
    lossless = all(isinstance(tok, BpeTokenizer) and tok.rules == BpeRules() for tok in toks)
    return not lossless or bool(limits.src_max or limits.trg_max or limits.max_tokens)


def result(name: str, task: background.Task[T], corpus: Corpus | None) -> T | None:
    """A task's result is held, since to gather it again would stop the job that follows it."""
    held = bench().held
    if name not in held or held[name][0] != task.key:
        found = background.gather({name: task}, corpus).get(name)
        if isinstance(found, Enc2DecError):
            raise found
        if found is None:
            return None
        held[name] = (task.key, found)
    value: T = held[name][1]
    return value


def show_code(*lines: str, imports: str = "") -> None:
    """`lines` may use `corpus` and `report`."""
    desk = bench()
    sets = [brought.code() for brought in desk.sets]
    start = [f"from enc2dec import audit_corpus{imports}"]
    tokenizers = ["    src_tok=pipe.src_tok, trg_tok=pipe.trg_tok, batching=config.batching,"]
    if sets or desk.subject == "files":
        start[0] += ", read_corpus  # run this where your uploaded files are"
    if desk.subject == "example":
        start += ["from enc2dec.audit.example import dirtied_sample", ""]
        start, sets = [*start, "corpus, test = dirtied_sample()"], ["test", *sets]
    elif desk.subject == "files" and desk.files:
        start, tokenizers = [*start, "", f"corpus = {desk.files.code(uneven=True)}"], []
    else:
        start += ["", "corpus = pipe.corpus"]
    call = ["report = audit_corpus(", f"    corpus, against=[{', '.join(sets)}],", *tokenizers, ")"]
    snippet.show_code(*start, *call, *lines)
