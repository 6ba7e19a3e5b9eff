import csv
import gzip
import io

from hypothesis import assume, given, settings
from hypothesis import strategies as st

from enc2dec.errors import Enc2DecError
from enc2dec.text import visible
from tests.corpus.reading import pairs, read


def pair_lists(alphabet):
    cell = st.text(alphabet, min_size=1, max_size=8).filter(str.strip)
    return st.lists(st.tuples(cell, cell), min_size=1, max_size=5)


PLAIN = st.characters(codec="utf-8", exclude_characters='\t\r\n\0"\ufeff') | st.sampled_from(
    " \u2028\x85\x0c\xa0"
)
SAVING = st.tuples(
    st.sampled_from(["utf-8", "utf-16-le", "utf-16-be", "utf-32-le", "utf-32-be"]),
    st.sampled_from(["\n", "\r\n", "\r"]),
    st.booleans(),
    st.booleans(),
    st.booleans(),
)


def save(lines, encoding, end, final_end, marked, gzipped):
    mark = "\ufeff" * (marked or encoding != "utf-8")
    data = (mark + end.join(lines) + end * final_end).encode(encoding)
    return gzip.compress(data) if gzipped else data


@given(pair_lists(PLAIN), SAVING)
def test_a_tsv_reads_back_however_it_was_saved(written, saving):
    assert pairs(read(save(map("\t".join, written), *saving), header=False)) == written


@given(pair_lists(PLAIN | st.sampled_from('"\t')), SAVING, SAVING)
def test_aligned_files_read_back_however_each_was_saved(written, one, other):
    src, trg = zip(*written, strict=True)
    assert pairs(read(save(src, *one), save(trg, *other), header=False)) == written


@settings(max_examples=300)
@given(pair_lists('ab ,"\t\n'), st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]))
def test_what_the_csv_module_wrote_reads_back(written, quoting):
    cells = [cell for pair in written for cell in pair]
    stream = io.StringIO()
    csv.writer(stream, "excel-tab", quoting=quoting).writerows(written)
    # Without a doubled quote, cells that span lines can be the very bytes of unquoted rows.
    if not any('"' in cell for cell in cells):
        assume(not any("\n" in cell and "\t" in cell for cell in cells))
        lines = [line for line in stream.getvalue().splitlines() if line.strip()]
        assume(len(lines) == len(written) or not all("\t" in line for line in lines))
    assert pairs(read(stream.getvalue(), header=False)) == written


PIECES = [b"\t", b"\n", b"\r", b'"', b"en", b"id", b"fr", b"1", b" ", b"\xe9", b"\xff\xfe", b"\0"]
BYTES = st.binary(max_size=30) | st.lists(st.sampled_from(PIECES), max_size=20).map(b"".join)


@settings(max_examples=400)
@given(
    st.lists(BYTES | BYTES.map(b"\x1f\x8b".__add__), min_size=1, max_size=2),
    st.sampled_from([None, None, "cp1252", "utf-16", "idna"]),
    st.sampled_from([None, None, 2, "en", ""]),
)
def test_any_bytes_give_a_corpus_or_a_plain_error(contents, encoding, src):
    try:
        corpus = read(*contents, encoding=encoding, src=src)
    except Enc2DecError as error:
        message = str(error)
    else:
        assert len(corpus.src) == len(corpus.trg) == len(set(corpus.lines)) > corpus.blank.sum()
        message = " ".join(corpus.notes)
    assert visible(message) == message  # no raw control character reaches a terminal
