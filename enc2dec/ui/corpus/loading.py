"""The ways to bring a corpus into the app."""

from collections.abc import Callable
from functools import partial

import streamlit as st

from enc2dec.config import CorpusSettings
from enc2dec.corpus import DATASETS, Upload
from enc2dec.corpus.opening import open_corpus
from enc2dec.errors import Enc2DecError
from enc2dec.ui import draw
from enc2dec.ui.corpus.attempts import attempt, switch
from enc2dec.ui.corpus.reading_options import KEPT, reading_controls, reading_options
from enc2dec.ui.readers import read_pasted, read_path, read_uploads
from enc2dec.ui.serving import caps
from enc2dec.ui.state import is_local, visitor

FORMATS = (
    "Text, TSV, CSV, JSON, JSONL, Parquet, xlsx, TMX, XLIFF, WMT or IWSLT files, "
    "also inside gz, bz2, xz, zst, zip or tar."
)
_CAPS = {
    "Upload": f"Up to {caps.CAPS.upload_bytes // caps.MIB} MB and {caps.CAPS.pairs:,} pairs.",
    "Paste": f"Up to {caps.CAPS.pasted_characters:,} characters.",
}


def load_panel() -> None:
    ways = {"Upload": _upload, "Paste": _paste}
    if is_local():
        ways = {"Public": _public, **ways, "Path": _path}
    way = st.segmented_control(
        "Load a corpus",
        list(ways),
        default=next(iter(ways)),
        required=True,
        key="way",
        width="stretch",
        **KEPT,
    )
    if not is_local():
        draw.say(_CAPS[way])
    ways[way]()
    with st.container(gap="xxsmall"):
        _ways_back()


def _ways_back() -> None:
    you = visitor()
    if you.teachers and you.origin != "teacher":
        st.button(
            f"Back to {'the first' if is_local() else 'the class'} corpus",
            on_click=switch,
            args=(you.opening_config.corpus, you.teachers),
            icon=":material/undo:",
            type="tertiary",
        )
    if you.origin != "sample":
        st.button(
            "Try the built-in sample" if you.teachers else "Back to the built-in sample",
            on_click=switch,
            args=(CorpusSettings(), None),
            icon=":material/menu_book:" if you.teachers else ":material/undo:",
            type="tertiary",
        )


def _public() -> None:
    for name, dataset in DATASETS.items():
        with st.container(border=True, gap="xsmall"):
            draw.say(dataset.title, "name")
            draw.say(f"{dataset.credit}. Licence: {dataset.licence}.")
            left, middle, right = st.columns(3, gap="xsmall")
            codes = dataset.languages
            src = left.selectbox(
                "From", codes, codes.index(dataset.default_src), key=f"{name}_src", **KEPT
            )
            trg = middle.selectbox(
                "To", codes, codes.index(dataset.default_trg), key=f"{name}_trg", **KEPT
            )
            split = right.selectbox("Part", dataset.splits, key=f"{name}_split", **KEPT)
            settings = CorpusSettings().replace(dataset=name, src=src, trg=trg, split=split)
            st.button(
                f"Fetch {dataset.title}",
                on_click=switch,
                args=(settings, partial(open_corpus, settings)),
                help="Downloads from GitHub the first time, and keeps the files.",
                width="stretch",
            )


def _upload() -> None:
    st.file_uploader("A file of pairs, or the source file", key="upload_src", help=FORMATS)
    st.file_uploader("The target file, if there are two", key="upload_trg")

    def load() -> None:
        # The browser keeps back a file that is too large, and a target alone is then no corpus.
        source, target = st.session_state.upload_src, st.session_state.upload_trg
        files = filter(None, [source, source and target])
        uploads = [Upload(file.name, file.getvalue()) for file in files]
        most = st.get_option("server.maxUploadSize")
        remedy = f"Choose {'the source' if target else 'a'} file first, of up to {most:,} MB."
        if settings := _settings([upload.name for upload in uploads], remedy):
            attempt(partial(read_uploads, uploads), settings)

    _options_and_button(load)


def _paste() -> None:
    st.text_area("Source lines, or source TAB target", key="paste_src", **KEPT)
    st.text_area("Target lines, if they are apart", key="paste_trg", **KEPT)

    def load() -> None:
        texts = [text for text in (st.session_state.paste_src, st.session_state.paste_trg) if text]
        names = ["pasted.src", "pasted.trg"] if len(texts) == 2 else ["pasted.tsv"] * len(texts)
        if _short_enough(texts) and (settings := _settings(names, "Paste some lines first.")):
            attempt(partial(read_pasted, texts), settings.replace(encoding=None))

    _options_and_button(load)


def _short_enough(texts: list[str]) -> bool:
    try:
        if not is_local():
            length, cap = sum(map(len, texts)), caps.CAPS.pasted_characters
            caps.check("the pasted text", length, cap, "characters", "Upload it as a file")
    except Enc2DecError as error:
        visitor().error = error
        return False
    return True


def _path() -> None:
    about = f"{FORMATS} Also a glob, or a pack. A large corpus opens on a sample."
    st.text_input("Path of a file of pairs, or of the source", key="path_src", help=about, **KEPT)
    st.text_input("Path of the target file, if there are two", key="path_trg", **KEPT)

    def load() -> None:
        # Windows puts quotes around a path that is copied.
        paths = [st.session_state[key].strip().strip('"') for key in ("path_src", "path_trg")]
        if settings := _settings(list(filter(None, paths)), "Type a path first."):
            attempt(read_path, settings)

    _options_and_button(load)


def _options_and_button(load: Callable[[], None]) -> None:
    st.button("Load", on_click=load, type="primary", width="stretch")
    reading_controls()


def _settings(paths: list[str], remedy: str) -> CorpusSettings | None:
    if not paths:
        visitor().error = Enc2DecError("There is nothing to load", remedy)
        return None
    return CorpusSettings(paths=tuple(paths), **reading_options())
