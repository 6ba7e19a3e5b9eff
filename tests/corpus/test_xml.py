import pytest

from tests.corpus.reading import noted, pairs, read, refusal
from tests.corpus.writing import WRITERS, sets, tmx

WORDS = [("sun", "sol"), ("sea", "mar")]


def memory(*units, doctype=""):
    def variants(unit):
        return "".join(f'<tuv xml:lang="{k}"><seg>{v}</seg></tuv>' for k, v in unit.items())

    body = "".join(f"<tu>{variants(unit)}</tu>\n" for unit in units)
    return f'{doctype}<tmx><header srclang="*all*"/><body>\n{body}</body></tmx>'


def test_inline_markup_keeps_its_text():
    marked = 'a <bpt i="1">&lt;b&gt;</bpt><hi>big</hi><ept i="1">&lt;/b&gt;</ept> <![CDATA[&]]><x/>'
    text = memory({"en": marked, "es": "\n    un sol\n  "})
    assert pairs(read(text)) == [("a <b>big</b> &", "un sol")]
    assert noted(read(text))["inline-codes"] == (2,)
    assert read(text, inline_codes=False).src == ("a big &",)


def test_a_memory_of_three_languages_asks_and_skips_what_lacks_a_side():
    text = memory(
        {"en-US": "sun", "es": "sol"}, {"en-US": "sky", "fr": "ciel"}, {"EN-us": "sea", "es": "mar"}
    )
    assert refusal(text).option == "columns"
    corpus = read(text, src="en", trg="es")
    assert (pairs(corpus), noted(corpus)) == (WORDS, {"missing-side": (3,)})


def test_xliff_leaves_out_what_is_no_translation():
    corpus = read("""<xliff><file source-language="en" target-language="es"><body>
        <trans-unit><source><g id="1">sun</g></source><target>sol</target><note>hot</note>
          <alt-trans><source>Sun</source><target>Sol</target></alt-trans></trans-unit>
        <group translate="no"><trans-unit><source>A</source><target>A</target></trans-unit></group>
        <trans-unit><source>sky</source></trans-unit></body></file></xliff>""")
    assert (pairs(corpus), noted(corpus)) == (WORDS[:1], {"locked": (4,), "missing-side": (5,)})


def test_lines_are_true_far_into_a_file_and_counted_if_there_is_only_one():
    assert read("\n" * 70_000 + memory({"en": "sun", "es": "sol"}))[0].line == 70_002
    assert read(tmx(WORDS).replace("\n", "")).lines.tolist() == [1, 2]


def test_an_ordinary_doctype_is_not_opened(tmp_path):
    (tmp_path / "tmx14.dtd").write_text('<!ENTITY word "secret">')
    doctype = f'<!DOCTYPE tmx SYSTEM "{(tmp_path / "tmx14.dtd").as_uri()}">'
    assert pairs(read(memory({"en": "sun", "es": "sol"}, doctype=doctype))) == WORDS[:1]
    assert 'uses the entity "word"' in refusal(memory({"en": "&word;"}, doctype=doctype)).cause


@pytest.mark.parametrize("writer", ["tmx", "xliff:1.2", "xliff:2.0", "wmt", "wmt:sgm", "wmt:iwslt"])
@pytest.mark.parametrize(
    "entities",
    [
        '<!ENTITY a "x"><!ENTITY b "&a;&a;">',
        '<!ENTITY b SYSTEM "b.txt">',
        '<!ENTITY % b SYSTEM "b.dtd">%b;',
    ],
)
def test_entities_are_refused(writer, entities):
    written = WRITERS[writer](WORDS)
    text = (written[0] if isinstance(written, list) else written).split("?>")[-1]
    error = refusal(f"<!DOCTYPE x [\n{entities}]>{text.replace('sun', '&b;')}")
    assert (error.line, "entities that expand or point outside" in error.cause) == (2, True)


@pytest.mark.parametrize("writer", ["tmx", "xliff:2.0", "wmt", "wmt:sgm", "wmt:iwslt"])
def test_a_file_that_is_cut_short_is_refused(writer):
    written = WRITERS[writer](WORDS)
    text = written[0] if isinstance(written, list) else written
    for cut in (text.index("sea"), text.rindex("\n", 0, text.index("sea"))):
        assert "cut short" in refusal(text[:cut]).remedy


@pytest.mark.parametrize("around", ["{}", '<?xml version="1.0"?><mteval>{}</mteval>'])
def test_bare_signs_are_text_in_sgm_and_iwslt(around):
    src, trg = sets([("a", "b")], around)
    src = src.replace('id="1">a<', "id=1>R&D &amp; x < y &copy<")
    assert pairs(read(src, trg)) == [("R&D & x < y &copy", "b")]


def test_two_sets_are_matched_by_id():
    src, _ = sets(WORDS, "{}")
    trg = '<refset><doc docid="d">\n<seg id="2">mar</seg>\n<seg id="1">sol</seg></doc></refset>'
    assert pairs(read(src, trg)) == WORDS
    short = trg.replace('<seg id="2">mar</seg>', "")
    error = refusal(src, short)
    assert (error.path, error.line, 'segment "2"' in error.cause) == ("a.en", 4, True)
    assert pairs(read(src, short, uneven=True)) == [("sun", "sol"), ("sea", "")]
    assert "no partner" in refusal(src, trg.replace('"d"', '"e"'), uneven=True).cause
    assert pairs(read(trg, trg.replace("sol", "sole"))) == [("mar", "mar"), ("sol", "sole")]


def test_two_references_are_a_question():
    other = '<ref lang="fr" translator="B"><seg id="1">astre</seg></ref></doc>'
    text = WRITERS["wmt"](WORDS).replace("</doc>", other)
    assert refusal(text).option == "columns"
    assert pairs(read(text, trg="B")) == [("sun", "astre")]


def test_the_tag_lines_of_iwslt_training_files_are_no_pairs():
    corpus = read("<url>a</url>\nsun\n<title>A</title>\n", "<url>a</url>\nsol\n<title>B</title>\n")
    assert (pairs(corpus), noted(corpus)) == (WORDS[:1], {"tag-lines": (1, 3)})
