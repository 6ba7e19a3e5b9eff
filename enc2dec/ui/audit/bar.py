"""The Audit page's bar: what to audit, which files to compare it with, and the reports."""

from dataclasses import replace
from functools import partial

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from enc2dec.config import CorpusSettings
from enc2dec.corpus import Corpus, Upload
from enc2dec.corpus.question import Unclear
from enc2dec.errors import Enc2DecError
from enc2dec.export.report_html import report_html
from enc2dec.export.report_json import report_record
from enc2dec.export.spellings import encoded
from enc2dec.export.streamed_json import json_pieces
from enc2dec.text import counted
from enc2dec.ui import controls, draw
from enc2dec.ui.audit.bench import Audit, Brought, Reading, bench
from enc2dec.ui.audit.jobs import read_uneven
from enc2dec.ui.corpus.picker import picker
from enc2dec.ui.readers import read_uploads
from enc2dec.ui.state import visitor
from enc2dec.ui.work import background

MAX_SETS = 8


def choices() -> None:
    desk = bench()
    own = visitor().pipe.config.corpus != CorpusSettings()
    names = {"example": "Dirtied sample", "corpus": "Your corpus" if own else "Clean sample"}
    names |= {"files": "Your files"} if desk.files else {}
    controls.show(
        st.segmented_control,
        "Audit",
        list(names),
        format_func=names.__getitem__,
        required=True,
        label_visibility="collapsed",
        **controls.bound("audit_subject", desk.subject, partial(setattr, desk, "subject")),
    )
    with _panel("files", "Unequal files", "difference"):
        draw.say(
            "Training needs one target line for each source line, so the Corpus page refuses "
            "files of unequal length. Here they are accepted, to find where they part."
        )
        _form("files", "The source file", "The target file", "Audit these files")
    title = f"Test sets ({len(desk.against)})" if desk.against else "Test sets"
    with _panel("set", title, "science"):
        draw.say("Add validation and test sets, to find the pairs that leak into training.")
        _sets()
        _form("set", "One file, or the source file", "The target file, if any", "Add this set")


def downloads(audit: Audit) -> None:
    report, corpus = audit.report, audit.corpus
    makers = {
        "HTML": lambda: encoded(report_html(report, corpus)),
        "JSON": lambda: encoded("".join(json_pieces(report_record(report, corpus)))),
    }
    for kind, make in makers.items():  # called only on a click: they can be megabytes
        st.download_button(
            f"{kind} report",
            make,
            f"audit.{kind.lower()}",
            icon=":material/download:",
            type="tertiary",
            on_click="ignore",
        )


def still_reading() -> bool:
    """Whether uploads are being read, or asked about. Bad ones leave the visitor what they had."""
    desk = bench()
    if (reading := desk.reading) is None:
        return False

    def answer(changes: dict[str, str]) -> None:
        desk.reading = replace(reading, settings=reading.settings.replace(**changes))

    cancel = partial(setattr, desk, "reading", None)
    read = read_uploads if reading.role == "set" else read_uneven
    task = background.Task(reading, partial(read, reading.uploads, reading.settings))
    found = background.gather({"Your files": task}, None).get("Your files")
    if found is None:
        st.button("Cancel", on_click=cancel, type="tertiary")
        return True
    if isinstance(found, Unclear):
        picker(found, answer, cancel)
        return True
    desk.reading = None
    if isinstance(found, Enc2DecError):
        visitor().error = found
    elif reading.role == "set":
        desk.sets.append(Brought(found, reading.settings))
    else:
        desk.files, desk.subject = Brought(found, reading.settings), "files"
    desk.reads += isinstance(found, Corpus)
    st.rerun()


def _panel(role: str, title: str, icon: str) -> DeltaGenerator:
    key = f"audit_{role}_panel"
    return st.popover(title, icon=f":material/{icon}:", key=key, on_change="rerun")


def _sets() -> None:
    def remove(unwanted: object) -> None:  # a double click calls it twice
        desk.sets[:] = [each for each in desk.sets if each is not unwanted]

    desk = bench()
    if desk.subject == "example":
        draw.say("The dirtied sample comes with a test set of its own.", "note")
    for number, brought in enumerate(desk.sets):
        with st.container(horizontal=True, vertical_alignment="center"):
            draw.say(f"{brought.corpus.name}: {counted(len(brought.corpus), 'pair')}", "name")
            st.button("Remove", f"audit_remove_{number}", on_click=partial(remove, brought))


def _form(role: str, first: str, second: str, action: str) -> None:
    left, right = st.columns(2)
    left.file_uploader(first, key=f"audit_{role}_src_{bench().reads}")
    right.file_uploader(second, key=f"audit_{role}_trg_{bench().reads}")
    options = {"src": "Source column", "trg": "Target column"} if role == "set" else {}
    options["encoding"] = "Encoding"
    for (name, label), column in zip(options.items(), st.columns(len(options)), strict=True):
        column.text_input(label, key=f"audit_{role}_{name}_option", placeholder="guessed")
    st.button(action, on_click=_read, args=(role, list(options)), type="primary", width="stretch")


def _read(role: str, options: list[str]) -> None:
    desk, state, you = bench(), st.session_state, visitor()
    files = filter(None, [state[f"audit_{role}_{side}_{desk.reads}"] for side in controls.SIDES])
    uploads = [Upload(file.name, file.getvalue()) for file in files]
    if not uploads:
        you.error = Enc2DecError("There is nothing to read", "Choose a file first.")
    elif role == "set" and len(desk.sets) >= MAX_SETS:
        you.error = Enc2DecError(f"{MAX_SETS} sets are the most that are kept", "Remove one first.")
    else:
        typed = {name: state[f"audit_{role}_{name}_option"].strip() or None for name in options}
        settings = CorpusSettings(paths=tuple(upload.name for upload in uploads), **typed)
        desk.reading, you.error = Reading(role, uploads, settings), None
        state[f"audit_{role}_panel"] = False
