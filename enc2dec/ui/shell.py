"""What surrounds every page: navigation, the sidebar, progress and errors."""

from importlib.resources import files
from pathlib import Path

import streamlit as st
from streamlit.navigation.page import StreamlitPage

from enc2dec.charts.palette import css_variables
from enc2dec.errors import Enc2DecError
from enc2dec.ui import browser, draw, guide, lessons, presenter, scenes, sharing
from enc2dec.ui.serving import hosting
from enc2dec.ui.sidebar import sidebar
from enc2dec.ui.state import visitor
from enc2dec.ui.toolbar import toolbar
from enc2dec.ui.work import background

# A page's file name is its URL, and other people's links depend on it.
PAGES = {
    "Learn": {
        "home": ("Home", "home"),
        "tokens": ("Tokens", "match_word"),
        "vocabulary": ("Vocabulary", "dictionary"),
        "merges": ("Merges", "merge"),
        "shifting": ("Shifting", "format_indent_increase"),
        "padding": ("Padding", "grid_on"),
        "memory": ("Truncation and memory", "content_cut"),
        "lab": ("Lab", "science"),
    },
    "Debug": {
        "corpus": ("Corpus", "table_rows"),
        "audit": ("Audit", "troubleshoot"),
        "check": ("Batch check", "fact_check"),
    },
}
ICON = (files(__package__) / "icon.svg").read_text(encoding="utf-8")
STYLE = (files(__package__) / "app.css").read_text(encoding="utf-8")


def run(folder: Path) -> None:
    # Before the navigation, whose Material icon would be the favicon, fetched from another host.
    st.set_page_config(page_icon=ICON, layout="wide", initial_sidebar_state=256)
    draw.html(f"<style>:root{{{css_variables()}}}{STYLE}</style>")
    st.logo(ICON, size="medium")
    if "sections" not in st.session_state:  # making them is a tenth of a run
        st.session_state.sections = _sections(folder)
    sections = st.session_state.sections
    pages = [page for section in sections.values() for page in section]
    page = st.navigation(sections, expanded=True)
    st.set_page_config(page_title=f"{page.title} · enc2dec")
    sharing.follow_link()
    wanted = "home" if st.session_state.pop("go_home", False) else st.session_state.pop("go_to", "")
    if wanted and wanted != (page.url_path or "home"):
        st.switch_page(next(page for page in pages if wanted == (page.url_path or "home")))

    if st.session_state.get("page") != page.url_path:
        background.leave_page()
    st.session_state.page = page.url_path
    you = visitor()
    news = you.large.news if you.large else 0  # read first, so that none is missed
    you.settle()
    scenes.arrive()
    sharing.bookmark()
    toolbar()
    presenter.apply()
    browser.mount()
    with st.sidebar:
        sidebar(corpus_page=sections["Debug"][0])
    # Always one element, empty or not, so that the page below keeps its place and its state.
    with st.container(key="banner"):
        if you.wish:
            st.fragment(_progress, run_every=hosting.poll_seconds())()
        elif (large := you.large) and (large.job or large.news != news):
            from enc2dec.ui.large.panels import progress

            progress(large, news)
        if you.error:
            _error(you.error)
        if you.sample and st.session_state.get("presenter") and page.url_path != "corpus":
            draw.say(f"A sample: {you.sample.label}.")  # in place of the sidebar, which is hidden
        sharing.notices()
    try:
        lessons.card()
        page.run()
    except Enc2DecError as error:
        draw.say(f"Error: {error}", "error")
    guide.footer(page, pages)
    st.session_state.drawn_page = page.url_path


def _sections(folder: Path) -> dict[str, list[StreamlitPage]]:
    return {
        section: [
            st.Page(
                folder / f"{name}.py",
                title=title,
                icon=f":material/{icon}:",
                default=name == "home",
            )
            for name, (title, icon) in pages.items()
        ]
        for section, pages in PAGES.items()
    }


def _progress() -> None:
    job = visitor().job
    if job is None or job.finished.is_set():
        st.rerun()
    task, done = job.status
    with st.container(horizontal=True, vertical_alignment="center"):
        st.button("Stop", on_click=visitor().give_up, icon=":material/stop_circle:")
        with st.container(gap="xxsmall"):
            draw.say(f"{task}… Until it is done, the page shows what you had.", "progress")
            st.progress(min(max(done, 0.0), 1.0))


def _error(error: Enc2DecError) -> None:
    def dismiss() -> None:
        visitor().error = None

    with st.container(horizontal=True, vertical_alignment="center", wrap=False):
        st.button("Dismiss", on_click=dismiss)
        draw.say(f"Error: {error}\nYour corpus and settings are unchanged.", "error")
