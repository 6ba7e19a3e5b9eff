"""Which legacy encoding some bytes are in. chardet ranks them; a close call is left open."""

import codecs
import re

# Those that people still save in. Each further one would only add ways to be wrong.
_ENCODINGS = (
    "cp1252 cp1250 cp1251 cp1253 cp1254 cp1255 cp1256 cp1257 cp1258 cp874 iso8859-2 iso8859-15 "
    "koi8-r koi8-u cp866 mac-roman cp850 cp932 euc-jp gb18030 big5 cp949 "
    "cp852 iso8859-5 iso8859-6 iso8859-7 iso8859-13 iso8859-3 iso8859-16"
)
# The letters beyond ASCII of one language each: those of cp1252, then other Latin ones.
_WESTERN = (
    "àâçéèêëîïôùûüœ äöüßé áéíñóúü áàâãçéêíóôõú àèéìòù åäöé æøåé àçèéíïòóúü áðéíóúýþæö éèëïöü "
    "äöõüšž àâäáãåçéèêëíîïñóôöúùüßœ"  # last, a mixture without the letters of misreadings
)
_LATIN = (
    f"{_WESTERN} áéíóöőúüű ąćęłńóśźż áčďéěíňóřšťúůýž áäčďéíĺľňóôŕšťúýž čćđšž ăâîşţ çğıöşüâ "
    "ąčęėįšųūž āčēģīķļņšūž ăâîșț àċèġħìòùż ĉĝĥĵŝŭ"
)
_SIGNS = "‘’‚“”„«»–—…€£¥©®™°§¿¡ºª·•±µ×½¼²´\xa0\xad"
_HIGH = re.compile(rb"[\x80-\xff]")
_WORD = re.compile(rb"[A-Za-z]{0,30}+[\x80-\xff]\S{0,60000}")
_SAMPLED_BYTES = 2**15
_ENOUGH = 30  # bytes beyond ASCII; with fewer, chardet's ranking is largely chance
_OFFERED = 6


def telling_words(data: bytes) -> list[bytes]:
    r"""The first words that are not ASCII, since the English half of a corpus says nothing.

    >>> telling_words(b"un caf\xe9 noir")
    [b'caf\xe9']
    """
    words, position, size = [], 0, 0
    while size < _SAMPLED_BYTES and (high := _HIGH.search(data, position)):
        word = _WORD.search(data, max(position, high.start() - 30))
        assert word is not None
        words.append(word[0])
        position, size = word.end(), size + len(word[0])
    return words


def guess_encodings(data: bytes) -> list[str]:
    """One encoding if it is clear, several if it is not, and none if nothing fits.

    >>> guess_encodings("Größe".encode("cp1252")), guess_encodings("私は学生です".encode("cp932"))
    (['cp1252'], ['cp932'])
    """
    sample = b" ".join(telling_words(data))
    scores = _scores(sample)
    names, best = list(scores), max(scores.values(), default=0)
    few = len(_HIGH.findall(sample)) < _ENOUGH

    def strange(name: str, alphabets: str = _LATIN) -> float:
        return _strangeness(sample.decode(name), alphabets)

    # cp1252 is by far the commonest, so it leads whenever it spells a Western language.
    western = strange("cp1252", _WESTERN) if "cp1252" in scores else 1.0
    if western <= 0.05:
        rival = strange(names[0])  # Estonian in cp1257 differs in just two rare letters
        fitter = names[0] != "cp1252" and rival < western / 2
        rivalled = not few and (fitter or (best > 1.5 * scores["cp1252"] and rival <= western))
        return [names[0], "cp1252"] if rivalled else ["cp1252"]
    close = [name for name in names if best <= (2 if few else 1.03) * scores[name]]
    if western <= 0.25 and "cp1252" not in close and best <= 1.5 * scores["cp1252"]:
        close.append("cp1252")
    if len(close) > 1 and not few:  # Latin code pages that differ in a letter or two
        least = min(map(strange, close))
        close = [name for name in close if strange(name) == least]
    return close if len(close) == 1 else list(dict.fromkeys(close + names))[:_OFFERED]


def _scores(sample: bytes) -> dict[str, float]:
    """Best first. Encodings that give the same text count once, as cp1252 if that is one."""
    import chardet

    ranked = chardet.detect_all(
        sample, ignore_threshold=True, include_encodings=_ENCODINGS.split(), compat_names=False
    )
    ranked.sort(key=lambda found: -found["confidence"])
    western = sample.decode("cp1252", "replace")
    readings: dict[str, tuple[str, float]] = {}
    for name, score in [*((r["encoding"], r["confidence"]) for r in ranked), ("cp1252", 0.0)]:
        if name and "\ufffd" not in (text := sample.decode(name, "replace")):
            name = "cp1252" if text == western else codecs.lookup(name).name
            readings.setdefault(text, (name, score))
    return dict(readings.values())


def _strangeness(text: str, alphabets: str) -> float:
    """The share of accents that do not fit one language, as many do not when misread.

    >>> _strangeness("Größe – 5 €", _WESTERN), _strangeness("Za¿ó³æ", _WESTERN)
    (0.0, 0.25)
    """
    # A sign inside a word, a capital after a small letter, or a word made of accents.
    sign = r"(?:[^\w\x00-\x7f’´–—…·\xa0\xad]|[¹²³ºª¼½¾µ])"
    odd = re.findall(f"[a-z]{sign}[a-z]|[a-z][À-Þ]|[À-ÿ]{{4}}", text)
    marks = [c for c in text.lower() if not c.isascii()]
    letters = [c for c in marks if c not in _SIGNS]
    foreign = min(sum(c not in known for c in letters) for known in alphabets.split())
    return (foreign + len(odd)) / (len(marks) or 1)
