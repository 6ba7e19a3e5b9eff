"""fairseq's dict.txt: a token and its count on each line. Ids follow the lines, from 4."""

import re

from enc2dec.errors import Enc2DecError
from enc2dec.text import quoted
from enc2dec.tokenization.imported.dictionary import SPECIALS, DictionaryTokenizer
from enc2dec.tokenization.imported.document import Document
from enc2dec.vocab import Vocabulary

_ENTRY = r"([^ ]+) +[0-9]+( #fairseq:overwrite)?"


def recognise(document: Document) -> bool:
    return document.mostly(_ENTRY) or document.mostly(r"\S+\t[0-9]+")  # so the TAB can be named


def read(document: Document) -> DictionaryTokenizer:
    ids = {token: index for index, token in enumerate(SPECIALS)}
    for index, (number, line) in enumerate(document.lines, start=len(SPECIALS)):
        if not (entry := re.fullmatch(_ENTRY, line)):
            raise document.bad_line(number, line, "a token, a space and a count")
        if entry[1] in ids and not entry[2]:
            cause = f"{quoted(entry[1])} already has the id {ids[entry[1]]}"
            remedy = "Remove the line, or end it with #fairseq:overwrite."
            raise Enc2DecError(cause, remedy, document.name, number)
        ids[entry[1]] = index
    return DictionaryTokenizer(Vocabulary(ids), "fairseq")
