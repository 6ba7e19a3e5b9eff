import pandas as pd
import pytest

from tests.corpus.reading import noted, pairs, read, refusal

WORDS = [("sun", "sol"), ("sea", "mar")]
GOOD = '{"en": "sun", "es": "sol"}\n'


@pytest.mark.parametrize("orient", ["records", "columns", "index", "split", "table", "values"])
def test_whatever_pandas_writes(orient):
    assert pairs(read(pd.DataFrame(WORDS, columns=["en", "es"]).to_json(orient=orient))) == WORDS


@pytest.mark.parametrize(
    "text",
    [
        GOOD + '\n{"ES": "mar", "EN": "sea"},\n',
        '{"en": ["sun", "sea"], "es": ["sol", "mar"]}',
        '{"sun": "sol", "sea": "mar"}',
        '["sun", "sol"]\n["sea", "mar"]\n',
        '[{"trg": "sol", "src": "sun"}, {"trg": "mar", "src": "sea"},]',
        '{"by": "Ann", "translation": {"xx": "sun", "yy": "sol"}}\n'
        '{"by": "Bo", "translation": {"xx": "sea", "yy": "mar"}}\n',
    ],
)
def test_other_shapes(text):
    assert pairs(read(text)) == WORDS


def test_values_stay_as_written_and_missing_ones_keep_their_row():
    corpus = read('{"a": "x\\ny", "b": 1.50}\n\n{"a": "p", "b": null}\n{"b": "q"}\n')
    assert pairs(corpus) == [("x\ny", "1.50"), ("p", ""), ("", "q")]
    assert noted(corpus)["empty-side"] == (3, 4)
    assert {type(text) for text in corpus.src} == {str}


def test_a_first_record_without_its_source_does_not_turn_the_corpus_round():
    assert pairs(read('{"es": "mar"}\n' + GOOD)) == [("", "mar"), ("sun", "sol")]


def test_pairs_on_one_line_are_numbered():
    corpus = read(f"[{GOOD.strip()}, {GOOD.strip()}]")
    assert (corpus.lines.tolist(), "numbered" in noted(corpus)) == ([1, 2], True)


def test_paths_name_nested_columns():
    text = '{"turns": [{"by": "me", "say": "sun"}, {"by": "you", "say": "sol"}]}\n' * 2
    assert read(text, src="turns.0.say", trg="turns.1.say")[1].trg == "sol"


def test_several_lists_are_a_question():
    text = f'{{"train": [{GOOD}], "test": [\n{{"en": "sea", "es": "mar"}}]}}'
    assert refusal(text).option == "sheet"
    assert (read(text, sheet="test")[0].src, read(text, sheet="test")[0].line) == ("sea", 3)


@pytest.mark.parametrize(
    ("text", "line", "cause"),
    [
        (GOOD + '{"en": "sea", "es": "ma\n' + GOOD, 2, "not valid JSON"),
        ("// mine\n" + GOOD, 1, "not valid JSON"),
        ("{'en': 'sun', 'es': 'sol'}\n", 1, "double quotes"),
        (f"[\n{GOOD},{GOOD}", 3, "never closed"),
        (GOOD + '{"en": "a", "en": "b"}', 2, "twice"),
        (GOOD + '{"en": "\\ud83d", "es": "b"}', 2, "half a character"),
        ('{"en": ["a", "b"], "es": ["c"]}', None, "differ in length"),
    ],
)
def test_faults_are_named(text, line, cause):
    error = refusal(text)
    assert (error.line, cause in error.cause) == (line, True)


def test_brackets_do_not_make_json():
    assert read('{"a": 1}\tone\n{"a": 2}\ttwo\n').trg == ("one", "two")
    assert read("[Music]\n{name} is here\n").monolingual
