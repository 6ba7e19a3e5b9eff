"""The options reach the readers from the command line and from a settings file."""

import json

from enc2dec import Config, Pipeline
from tests.corpus.writing import workbook, zipped


def test_each_question_names_the_flag_that_answers_it(cli, tmp_path):
    book = workbook(Old=[("a", "b")], New=[("x",), ("sun", "soleil", "sol")])
    (path := tmp_path / "a.zip").write_bytes(zipped({"a.xlsx": book, "b.tsv": "c\td\n"}))
    arguments = ["show", path, "--kind", "char", "--json", "--skip-rows", 1]
    for answer in (["--member", "a.xlsx"], ["--sheet", "new"], ["--src", 1, "--trg", 3]):
        status, _, error = cli(*arguments)
        assert (status, answer[0] in error) == (2, True)
        arguments += answer
    (shown,) = json.loads(cli(*arguments)[1])["shown"]
    assert (shown["line"], shown["src"]["text"], shown["trg"]["text"]) == (2, "sun", "sol")


def test_options_survive_a_settings_file(tmp_path):
    (path := tmp_path / "a.txt").write_text('title\n"sun":sol\n')
    options = {"separator": ":", "skip_rows": 1, "quoting": False}
    Config(corpus={"paths": [str(path)], **options}).save(tmp_path / "a.toml")
    assert Pipeline(Config.load(tmp_path / "a.toml")).corpus.src == ('"sun"',)
