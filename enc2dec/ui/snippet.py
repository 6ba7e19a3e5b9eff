"""The "Show the code" panel: the lines of Python that give a page's numbers."""

from collections.abc import Sequence

import streamlit as st

from enc2dec.config import Config
from enc2dec.ui.state import visitor


def show_code(*lines: str, config: Config | None = None, setup: Sequence[str] = ()) -> None:
    """`lines` may use `pipe`. Any text in them must have gone through `repr`.

    `setup` makes the `corpus` that the pipeline gets. A large corpus's default is its sample.
    """
    if not setup and (sample := visitor().sample):
        setup = (f"# The page shows a sample: {sample.label}.", *sample.setup)
    brought = {f"{side}_tok": load_code(name) for side, name in visitor().chosen.items()}
    show_script(*pipeline_code(config or visitor().pipe.config, setup, **brought), *lines)


def show_script(*lines: str) -> None:
    """Lines that stand alone, whatever the visitor's corpus and tokenizers."""
    # Only when open: the highlighter is the largest script that the browser would have to load.
    box = st.expander("Show the code", icon=":material/code:", key="code", on_change="rerun")
    if box.open:
        box.code("\n".join(lines), language="python")


def pipeline_code(config: Config, setup: Sequence[str] = (), **brought: str) -> list[str]:
    """The lines that make `config` and `pipe`. `brought` has the code for src_tok or trg_tok."""
    changed = config.model_dump(mode="json", exclude_defaults=True)
    sections = [f"    {name}={values!r}," for name, values in changed.items() if values]
    files = ["# Run this where these paths lead to your corpus."] if config.corpus.paths else []
    if config.corpus.paths and config.corpus.paths[0].startswith("pasted."):
        files = ["# First save the text that you pasted under the names below."]
    if brought:
        files.append("# Run this where the tokenizer's files are, unless it is a model's name.")
    given = ({"corpus": "corpus"} if setup else {}) | brought
    return [
        f"from enc2dec import Config, Pipeline{', load_tokenizer' * bool(brought)}",
        "",
        *files,
        *(["config = Config(", *sections, ")"] if sections else ["config = Config()"]),
        *setup,
        f"pipe = Pipeline(config{''.join(f', {name}={code}' for name, code in given.items())})",
        "",
    ]


def load_code(name: str) -> str:
    """The expression that opens a tokenizer that was brought."""
    return f"load_tokenizer({', '.join(map(repr, visitor().sources.get(name, (name,))))})"


def follow_code() -> str:
    you = visitor()
    src, trg = you.pair
    call = f"follow_line({you.line})" if you.held_line else f"follow({src!r}, {trg!r})"
    return f"journey = pipe.{call}"
