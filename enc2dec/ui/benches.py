"""The controls of a scene that Lab, Audit and Batch check keep in records of their own.

Each page's module is imported only if it is needed, since all three are slow to load.
"""

from collections.abc import Mapping
from typing import Any

import streamlit as st

LAB = {"lab_task", "lab_settings", "lab_text"}
AUDIT = {"audit_subject", "audit_rules"}
CHECK = {"check_example", "check_text", "check_options", "check_tokenizers"}
NAMES = LAB | AUDIT | CHECK


def read() -> dict[str, Any]:
    state, found = st.session_state, dict[str, Any]()
    if lab := state.get("lab"):
        settings = lab.settings.model_dump(exclude_defaults=True)
        typed = lab.typed.get(lab.open_task().key) if lab.typed else None
        found |= {"lab_task": lab.task, "lab_settings": settings, "lab_text": typed}
    if (audit := state.get("audit_bench")) and audit.subject != "files":
        found["audit_subject"] = audit.subject
    if "audit_rules" in state:
        found["audit_rules"] = sorted(state.audit_rules)
    if check := state.get("check_bench"):
        example = check.example
        found |= {
            "check_example": example and example.title,
            "check_text": None if example and check.text == example.text else check.text,
            "check_options": check.options or None,
            "check_tokenizers": check.app_tokenizers or None,
        }
    return found


def has_upload() -> bool:
    """Whether the open page shows a file that was uploaded to it."""
    state = st.session_state
    if state.get("page") == "audit" and (audit := state.get("audit_bench")):
        return bool(audit.subject == "files" or audit.sets)
    if state.get("page") == "check" and (check := state.get("check_bench")):
        return bool(check.upload)
    on_blocks = (state.get("page"), state.get("shifting_tab")) == ("shifting", "Blocks")
    return on_blocks and bool(state.get("blocks_upload"))


def lab_is_trained() -> bool:
    from enc2dec.ui.lab.bench import Bench, choices

    chosen = choices()
    runs = Bench(chosen.open_task(), chosen.settings).runs()
    return all(run and run.finished for run in runs.values())


def write(controls: Mapping[str, Any]) -> None:
    for names, put in ((LAB, _write_lab), (AUDIT, _write_audit), (CHECK, _write_check)):
        if names & controls.keys():
            put(controls)


def _write_lab(controls: Mapping[str, Any]) -> None:
    from enc2dec.lab.settings import LabSettings
    from enc2dec.ui.lab.bench import choices

    chosen = choices()
    chosen.task = controls.get("lab_task", "numbers")
    chosen.settings = LabSettings(**controls.get("lab_settings", {}))
    if "lab_text" in controls:
        chosen.typed[chosen.open_task().key] = controls["lab_text"]


def _write_audit(controls: Mapping[str, Any]) -> None:
    from enc2dec.ui.audit.bench import bench

    bench().subject = controls.get("audit_subject", bench().subject)
    if "audit_rules" in controls:
        st.session_state.audit_rules = set(controls["audit_rules"])


def _write_check(controls: Mapping[str, Any]) -> None:
    from enc2dec.ui.check_bench import bench

    kept = bench()
    kept.example = None
    kept.choose(controls.get("check_example"))
    kept.write(controls.get("check_text", kept.text))
    kept.options = dict(controls.get("check_options", {}))
    kept.app_tokenizers = controls.get("check_tokenizers", False)
