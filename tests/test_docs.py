import re

import pytest

from benchmarks.harness import ROOT
from enc2dec import Config

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def blocks(language):
    fence = re.compile(rf"```{language}\n(.*?)```", re.DOTALL)
    return [
        pytest.param(block, id=page.name)
        for page in PAGES
        for block in fence.findall(page.read_text("utf-8"))
    ]


@pytest.mark.parametrize("code", blocks("python"))
def test_every_snippet_runs(code, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "train.en").write_text("sun\n")
    (tmp_path / "train.de").write_text("Sonne\n")
    (tmp_path / "pairs.tsv").write_text("en\tde\nsun\tSonne\n")
    exec(code, {})


def test_every_setting_is_documented_and_the_example_opens():
    text = (ROOT / "docs/settings.md").read_text("utf-8")
    assert [key for _, section in Config() for key, _ in section if f"`{key}`" not in text] == []
    example = next(block for block in blocks("toml") if block.id == "settings.md")
    assert Config.from_toml(example.values[0]).batching.order == "bucket"
