"""What `python -m benchmarks.fuzz` has found, each in its smallest form."""

import json
import shutil
from pathlib import Path

import pytest

from enc2dec import Config, Enc2DecError, check_batch, load_tokenizer, open_pack
from enc2dec.classroom.lessons.reading import parse_lesson
from tests.corpus.reading import read, refusal
from tests.corpus.streaming import stream, write
from tests.corpus.writing import parquet, zipped

FIXTURES = Path(__file__).parent / "fixtures"
WORDS = {"type": "WordLevel", "unk_token": "<unk>", "vocab": {"<unk>": 0, "</s>": 1, "a": 2}}


@pytest.fixture
def load(tmp_path):
    def load(fields):
        (tmp_path / "tokenizer.json").write_text(json.dumps(fields))
        return load_tokenizer(tmp_path / "tokenizer.json")

    return load


def added(content, index):
    flags = dict.fromkeys(("single_word", "lstrip", "rstrip", "normalized"), False)
    return {"id": index, "content": content, "special": True, **flags}


def test_parquet_whose_statistics_contradict_its_schema(tmp_path):
    optional, required = b"\x25\x02\x18\x02en", b"\x25\x00\x18\x02en"
    data = parquet([{"en": "sun", "fr": "soleil"}]).replace(optional, required)
    assert "damaged" in refusal(data).cause
    with pytest.raises(Enc2DecError, match="damaged"):
        stream(*write(tmp_path, {"a.parquet": data}))


def test_special_tokens_have_the_ids_that_the_library_gives_them(load):
    tok = load({"model": WORDS, "added_tokens": [added("</s>", 10**6), added("<pad>", 7)]})
    assert (tok.eos_index, tok.padding_index, len(tok)) == (1, 3, 4)


def test_a_unigram_piece_so_long_that_freeing_it_overflows_the_stack(load):
    pieces = [["<unk>", 0.0], ["a" * 250_000, -1.0]]
    with pytest.raises(Enc2DecError, match="over the limit of 1,000 characters"):
        load({"model": {"type": "Unigram", "unk_id": 0, "vocab": pieces}})


def test_a_panic_in_the_tokenizers_library(load):
    with pytest.raises(Enc2DecError, match="cannot"):
        load({"model": WORDS, "pre_tokenizer": {"type": "FixedLength", "length": 0}}).encode("a")
    strip = {"type": "Strip", "content": "a", "start": 1, "stop": 2}
    with pytest.raises(Enc2DecError, match="cannot"):
        load({"model": WORDS, "decoder": strip}).decode([2])


def test_a_setting_named_by_half_a_character(load):
    fields = json.loads((FIXTURES / "tokenizer-v1-bpe.json").read_bytes())
    with pytest.raises(Enc2DecError, match="name cannot be"):
        load(fields | {"rules": {"\ud800": "none"}})


@pytest.mark.parametrize("parse", [Config.from_toml, parse_lesson])
def test_a_hexadecimal_number_too_long_to_print(parse):
    with pytest.raises(Enc2DecError, match=r"a\.toml, line 2: .* 1,000 digits"):
        parse(f"\nversion = 0x{'f' * 5000}", "a.toml")


@pytest.mark.parametrize("path", ["a\0.tsv", "~nobody-at-all/a.tsv", "\ud800"])
def test_a_path_that_the_system_would_not_take(tmp_path, path):
    with pytest.raises(Enc2DecError, match="cannot be a path"):
        Config(corpus={"paths": [path]}).save(tmp_path / "a.toml")
    with pytest.raises(Enc2DecError, match="cannot be a path"):
        check_batch({"src": [[4]], "tokenizer": path})


def test_a_pack_with_more_unknown_tokens_than_tokens(tmp_path):
    manifest = shutil.copytree(FIXTURES / "pack-v1", tmp_path / "pack") / "pack.json"
    manifest.write_text(json.dumps(json.loads(manifest.read_text()) | {"unknown": [10**400, 0]}))
    with pytest.raises(Enc2DecError, match=r"pack\.json"):
        open_pack(manifest.parent)


# Each of these is large enough that quadratic time would stall the run.
def test_a_cell_that_begins_with_a_run_of_spaces():
    assert read("sea\tmer\n" + " " * 900_000 + "sun\tsoleil\n").trg == ("mer", "soleil")


def test_a_quoted_cell_of_many_lines_at_the_end_of_a_shard(tmp_path):
    text = 'en,fr\nsun,"' + '""\n' * 50_000 + '"\nsea,mer\n'
    big = stream(*write(tmp_path, {"a.csv": text}), file_format="csv")
    assert (len(big.shards), big[1].line) == (2, 50_003)


def test_a_workbook_full_of_what_looks_like_attributes():
    sheet = "<c " + 'r="A1" ' * 100_000 + "/>" + 't="s" ' * 100_000
    assert "damaged" in refusal(zipped({"xl/workbook.xml": sheet})).cause


def test_a_comment_of_spaces_in_a_tokenizer_file(tmp_path):
    with pytest.raises(Enc2DecError, match="not a tokenizer"):
        load_tokenizer(*write(tmp_path, {"a.txt": "//" + " " * 900_000 + "x"}))


def test_a_glob_of_open_brackets():
    with pytest.raises(Enc2DecError, match="at most 4,096"):
        Config(corpus={"paths": ["[" * 900_000]})
