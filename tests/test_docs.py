"""The README and the manual: every snippet runs, every link leads somewhere, nothing is left out.

A page's blocks run in order, in a folder of small files, so one may use what an earlier one wrote.
A block whose fence has title="NAME" is also saved under that name.
"""

import gzip
import re
import runpy
import shlex
import sys
from functools import cache, wraps
from importlib import import_module
from pathlib import Path
from unittest.mock import patch

import pytest
from markdown_it import MarkdownIt

from benchmarks.harness import ROOT
from enc2dec import Config, Pipeline
from enc2dec.checks import read_batch
from enc2dec.classroom.lessons.reading import parse_lesson
from enc2dec.cli.main import COMMANDS

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
SHELLS = ("sh", "bash")

WHEEL = "def test_the_app_runs_from_a_wheel_outside_the_checkout"
ADDRESS = "def test_the_address_is_printed_and_nothing_is_looked_up"
CLUSTER = "def test_a_cluster_gives_the_local_results"
BARE = "def test_it_needs_only_the_packages_that_the_docs_list_and_no_data"
# What cannot run here, and the test or the step of CI that runs it instead.
ELSEWHERE = {
    # It installs packages.
    r"python run\.py( test)?$|pip install -r requirements\.txt$": "python3 run.py test",
    r"pip install path/to/clone$": WHEEL,
    r"pip install torch |python -m benchmarks\.devices$": BARE,
    # It starts a server, or is what one prints.
    r"enc2dec app\b(?!.*(--host|--guests))": WHEEL,
    r"enc2dec app .*--host |On this computer:": ADDRESS,
    r"enc2dec app .*--guests": "def test_only_loopback_is_local",
    r"streamlit run app\.py$": 'streamlit_run(ROOT / "app.py")',
    r"sorting\.toml, line": "def test_a_broken_lesson_names_file_line_step_field_and_remedy",
    # It needs a cluster, or Hugging Face.
    r"pip install \.\[cluster\]$|dask |enc2dec .* --scheduler ": CLUSTER,
    r"enc2dec .* google-t5/t5-small": "def test_ids_pieces_and_decoding_equal_the_librarys",
}
UNTESTED = {("hosting.md", "nginx")}  # CI has no nginx


@cache
def parsed(page):
    return MarkdownIt("commonmark").enable("table").parse(page.read_text("utf-8"))


def blocks(page):
    """Each block's language, title and text. An indented one has no language, and so fails."""
    for token in parsed(page):
        if token.type in ("fence", "code_block"):
            language, title = re.match(r'(\w*)(?: title="(.+)")?', token.info).groups()
            yield language, title, token.content


def commands(script):
    """Each command's words, and the exit status that a comment on its line promises."""
    for line in script.replace("\\\n", " ").splitlines():
        for command in line.split(" && "):
            if words := shlex.split(command, comments=True):
                yield words, int(line.endswith("# exits with 1"))


def excuse(text):
    return next((pattern for pattern in ELSEWHERE if re.match(pattern, text)), None)


@pytest.fixture
def folder(tmp_path, monkeypatch, sample):
    """The files that the docs name, made from the sample."""
    for language, lines in {"en": sample.src, "de": sample.trg}.items():
        lines = [f"{line}\n".encode() for line in lines[::4]]
        (tmp_path / f"val.{language}").write_bytes(b"".join(lines[:10]))
        (tmp_path / f"train.{language}").write_bytes(b"".join(lines[10:]))
        for part in (0, 1):
            text = gzip.compress(b"".join(lines[part::2]))
            (tmp_path / f"train.{part}.{language}.gz").write_bytes(text)
    rows = ["en\tde", *(f"{pair.src}\t{pair.trg}" for pair in sample)]
    (tmp_path / "pairs.tsv").write_text("\n".join(rows[:50]), "utf-8")
    (tmp_path / "book.txt").write_text("\n".join(sample.src[:100]), "utf-8")
    monkeypatch.chdir(tmp_path)
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setattr("enc2dec.workers.count_cores", lambda: 1)  # so that no process is started
    yield tmp_path
    for script in tmp_path.glob("*.py"):
        sys.modules.pop(script.stem, None)


def run_command(words, status, cli):
    if excuse(" ".join(words)):
        if words[0] == "enc2dec":  # its options must still be ones that the command takes
            module = import_module(f"enc2dec.cli.{words[1]}")
            with patch.object(module, "command", wraps(module.command)(lambda **given: None)):
                run_enc2dec(words, 0, cli)
    elif words[0] == "enc2dec":
        run_enc2dec(words, status, cli)
    elif words[0] == "python" and Path(words[1]).is_file():
        with patch.object(sys, "argv", words[1:]):
            runpy.run_path(words[1], run_name="__main__")
    else:
        pytest.fail(f"No test runs this, here or ELSEWHERE: {shlex.join(words)}")


def run_enc2dec(words, status, cli):
    arguments, target = (words[1:-2], words[-1]) if words[-2] == ">" else (words[1:], None)
    code, out, err = cli(*arguments)
    assert code == status, f"{shlex.join(words)}\n{out}{err}"
    if target:
        Path(target).write_text(out, "utf-8")


@each_page
def test_every_block_runs_or_is_tested_elsewhere(page, folder, cli, capsys):
    for language, title, text in blocks(page):
        if title:
            (folder / title).write_text(text, "utf-8")
        if language == "python":
            exec(compile(text, page.name, "exec"), {})
        elif language in SHELLS:
            for words, status in commands(text):
                capsys.readouterr()
                run_command(words, status, cli)
        elif language == "toml" and "[[step]]" in text:
            assert parse_lesson(text, "docs").steps
        elif language == "toml":
            assert len(Pipeline(Config.from_toml(text)).plan())
        elif language == "json" and title == "batch.json":
            assert read_batch(title)
        elif (page.name, language) not in UNTESTED:
            assert language == "text", f"Fence this as python, sh, toml or text:\n{text}"
            assert excuse(text.strip()), f"No test gives this output:\n{text}"


def test_what_runs_elsewhere_still_does_and_is_still_in_the_docs():
    others = [path for path in (ROOT / "tests").rglob("*.py") if path.name != "test_docs.py"]
    tests = "".join(path.read_text("utf-8") for path in [*others, ROOT / ".ci/run"])
    assert [cover for cover in ELSEWHERE.values() if cover not in tests] == []

    unused = set(ELSEWHERE)
    for language, _, text in (block for page in PAGES for block in blocks(page)):
        if language in SHELLS:
            unused -= {excuse(" ".join(words)) for words, _ in commands(text)}
        elif language == "text":
            unused -= {excuse(text.strip())}
    assert unused == set()


def inline(page, *kinds):
    return [each for token in parsed(page) for each in token.children or () if each.type in kinds]


def anchors(page):
    """As GitHub makes them from the headings."""
    tokens = parsed(page)
    titles = [tokens[at + 1].content for at, t in enumerate(tokens) if t.type == "heading_open"]
    return {re.sub(r"[^\w\- ]", "", title.lower()).replace(" ", "-") for title in titles}


def links(page):
    for token in inline(page, "link_open", "image"):
        if "://" not in (url := token.attrGet("href") or token.attrGet("src")):
            path, _, anchor = url.partition("#")
            yield url, (page.parent / path).resolve() if path else page, anchor


@each_page
def test_every_link_and_path_leads_somewhere(page):
    broken = [
        url
        for url, target, anchor in links(page)
        if not target.exists() or (anchor and anchor not in anchors(target))
    ]
    for code in inline(page, "code_inline"):
        path = re.sub(r"^python -m benchmarks\.([a-z_]+).*", r"benchmarks/\1*", code.content)
        if re.fullmatch(r"(enc2dec|tests|benchmarks|docs)/\S+", path):
            broken += [] if any(ROOT.glob(path.rstrip("/"))) else [code.content]
    assert broken == []


def test_the_readme_leads_to_every_page_and_the_source_names_no_other():
    assert set(PAGES[1:]) <= {target for _, target, _ in links(PAGES[0])}
    source = "".join(path.read_text("utf-8") for path in (ROOT / "enc2dec").rglob("*.py"))
    assert {ROOT / name for name in re.findall(r"docs/\w+\.md", source)} <= set(PAGES)


def named_in(page):
    return {code.content.split()[0] for code in inline(ROOT / "docs" / page, "code_inline")}


def test_every_setting_and_command_is_documented():
    assert {key for _, section in Config() for key, _ in section} - named_in("settings.md") == set()
    assert set(COMMANDS) - named_in("cli.md") == set()
