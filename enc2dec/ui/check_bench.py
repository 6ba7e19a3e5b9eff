"""The Batch check page's input: a paste or an upload, and what the visitor says about it."""

import hashlib
import re
from dataclasses import dataclass, field
from functools import partial
from typing import Any, get_args

import streamlit as st

from enc2dec.checks import Findings, parse_printed
from enc2dec.checks.examples import EXAMPLES, Example
from enc2dec.checks.names import Given, identify
from enc2dec.checks.options import ConventionName, Options
from enc2dec.checks.reading import MAX_BYTES
from enc2dec.checks.run import examine
from enc2dec.checks.subject import Subject
from enc2dec.checks.upload import read_uploaded_batch
from enc2dec.classroom.controls import CHECK_NUMBERS
from enc2dec.corpus.upload import Upload
from enc2dec.errors import Enc2DecError
from enc2dec.ui import controls, draw, snippet
from enc2dec.ui.serving import caps
from enc2dec.ui.serving.hosting import is_local, upload_megabytes
from enc2dec.ui.state import visitor
from enc2dec.ui.work import background

FIRST = next(iter(EXAMPLES.values()))
# print(batch) starts each tensor on the last line of the one before it.
_NAMED_TENSOR = re.compile(r"\s?((?:'\w{1,40}'|(?<![\w.'])\w{1,40}) ?[:=])\s?(?=tensor\()")


@dataclass
class Bench:
    """Kept in the session, so that a paste is still there after a visit to another page."""

    example: Example | None = FIRST
    text: str = FIRST.text
    upload: Upload | None = None
    """While there is one, it is checked in place of the text."""
    options: dict[str, Any] = field(default_factory=dict)
    app_tokenizers: bool = False
    uploads: int = 0

    def choose(self, title: str | None) -> None:
        if title:
            self.example, self.options, self.app_tokenizers = EXAMPLES[title], {}, False
            self.write(self.example.text)

    def write(self, text: str) -> None:
        self.text, self.upload = text, None
        # An edit leaves most lines of an example as they were. Anything else is the visitor's own.
        if self.example:
            lines = set(self.example.text.splitlines()) | set(self.example.repaired.splitlines())
            if 2 * sum(line in lines for line in text.splitlines()) <= len(text.splitlines()):
                self.example = None

    def receive(self) -> None:
        if file := st.session_state[f"check_file{self.uploads}"]:
            self.uploads += 1  # a new, empty uploader
            self.upload, self.example = Upload(file.name, file.getvalue()), None

    def check(self) -> Findings | None:
        """None while an upload is being read."""
        if self.upload:
            given = _read_upload(self.upload)
            return None if given is None else self._examine(given)
        _admit_paste(self.text)

        def check_paste() -> Findings:
            return self._examine(identify(parse_printed(self.text), {}))

        if self.app_tokenizers:
            return check_paste()
        return background.remember(("paste", self.text, *self.options.items()), check_paste)

    def _examine(self, given: Given) -> Findings:
        pipe = visitor().pipe
        both: dict[str, Any] = {"tokenizer": pipe.trg_tok, "src_tokenizer": pipe.src_tok}
        options = Options.of(self.options | (both if self.app_tokenizers else {}))
        return examine(Subject.of(given, options))


def _admit_paste(text: str) -> None:
    background.stop()
    if not is_local():
        cap = caps.CAPS.pasted_characters
        caps.check("the paste", len(text), cap, "characters", "Print fewer rows")


def _read_upload(upload: Upload) -> Given | None:
    """As a job: a small file can take long to unpack, and a .pt one needs torch."""
    key = ("batch", upload.name, hashlib.sha256(upload.data).digest())
    task = background.Task(key, partial(read_uploaded_batch, upload.data, upload.name))
    given = background.gather({"Your file": task}, None).get("Your file")
    if isinstance(given, Enc2DecError):
        raise given.with_traceback(None)
    if given and not is_local():
        cells, cap = sum(tensor.size for tensor in given.tensors.values()), caps.CAPS.batch_cells
        caps.check("the batch", cells, cap, "cells", "Save fewer rows", upload.name)
    return given


def bench() -> Bench:
    kept: Bench = st.session_state.setdefault("check_bench", Bench())
    return kept


def choices(bench: Bench) -> None:
    def say(name: str, value: Any) -> None:
        bench.options = {k: v for k, v in (bench.options | {name: value}).items() if v is not None}

    def turn(time_major: bool) -> None:
        say("batch_first", False if time_major else None)

    def option(name: str) -> dict[str, Any]:
        return controls.bound(f"check_{name}", bench.options.get(name), partial(say, name))

    title = bench.example.title if bench.example else None
    controls.show(
        st.selectbox,
        "Example",
        list(EXAMPLES),
        placeholder="Your batch. Or pick an example",
        label_visibility="collapsed",
        width=300,
        **controls.bound("check_example", title, bench.choose),
    )
    with st.popover("Upload", icon=":material/upload:"):
        st.file_uploader(
            "One batch: .json, .npz, .safetensors or .pt",
            max_upload_size=upload_megabytes(MAX_BYTES // caps.MIB),
            key=f"check_file{bench.uploads}",
            on_change=bench.receive,
        )
    with st.popover("Ids and convention", icon=":material/tune:"), st.container(width=420):
        draw.say("What is left empty is read from the batch, or detected.")
        names, tied = get_args(ConventionName), option("convention")
        controls.show(st.selectbox, "Convention", names, placeholder="Detect", **tied)
        for name, column in zip(CHECK_NUMBERS, st.columns(3) + st.columns(3), strict=True):
            column.number_input(name, value=None, step=1, placeholder="Detect", **option(name))
        lying = "batch_first" in bench.options
        controls.show(st.toggle, "Time-major", **controls.bound("check_lying", lying, turn))
        use = partial(setattr, bench, "app_tokenizers")
        tied = controls.bound("check_tokenizers", bench.app_tokenizers, use)
        controls.show(st.toggle, "Decode with the sidebar's tokenizers", **tied)
    if bench.upload:
        st.button("Back to the paste", on_click=bench.write, args=(bench.text,))
        draw.say(bench.upload.name, "name")
    elif (example := bench.example) and example.code:
        broken = bench.text != example.repaired
        st.button(
            "Repair it for me" if broken else "Break it again",
            icon=":material/build:",
            on_click=bench.write,
            args=(example.repaired if broken else example.text,),
        )
    elif (tidy := lined_up(bench.text)) != bench.text.strip():
        icon = ":material/format_align_left:"
        st.button("Line up the rows", icon=icon, on_click=bench.write, args=(tidy,))


def lined_up(text: str) -> str:
    """The same paste with each tensor under its name, so that its columns line up.

    >>> print(lined_up("{'src': tensor([[5, 6]]), 'trg': tensor([[1, 7]])}"))
    {
    'src':
    tensor([[5, 6]]),
    'trg':
    tensor([[1, 7]])}
    """
    return _NAMED_TENSOR.sub(r"\n\1\n", text).strip()


def editor(bench: Bench) -> None:
    controls.show(
        st.text_area,
        "Edit, or paste your `print(batch)`. Then Ctrl+Enter.",
        height=440,
        **controls.bound("check_text", bench.text, bench.write),
    )


def show_code(bench: Bench) -> None:
    if bench.upload:
        reader = "read_batch"
        lines = [f"batch = read_batch({bench.upload.name!r})"]
    else:
        reader = "parse_printed"
        text = [f"    {line!r}" for line in bench.text.splitlines(keepends=True) or [""]]
        lines = ["batch = parse_printed(", *text, ")"]
    arguments = ["batch", *(f"{name}={value!r}" for name, value in bench.options.items())]
    arguments += ["tokenizer=pipe.trg_tok", "src_tokenizer=pipe.src_tok"] * bench.app_tokenizers
    lines += [f"findings = check_batch({', '.join(arguments)})", "print(findings.summary)"]
    lines += ["for finding in findings:", "    print(finding.code, finding.message, finding.count)"]
    lines = [f"from enc2dec.checks import check_batch, {reader}", "", *lines]
    show = snippet.show_code if bench.app_tokenizers else snippet.show_script
    show(*lines)
