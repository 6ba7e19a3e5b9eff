"""Marian's vocab.yml: a YAML mapping of tokens to ids."""

import re
from collections.abc import Iterator

from enc2dec.errors import Enc2DecError
from enc2dec.text import quoted
from enc2dec.tokenization.imported.dictionary import DictionaryTokenizer
from enc2dec.tokenization.imported.document import Document
from enc2dec.vocab import Vocabulary

_REMEDY = 'Write each line as token: id, with a token such as "," in quotes.'


def recognise(document: Document) -> bool:
    return document.mostly(r""".+:[ \t]+["']?[0-9]+["']?""")


def read(document: Document) -> DictionaryTokenizer:
    ids: dict[str, int] = {}
    taken: set[int] = set()
    scalars = _scalars(document)
    for (token, line), (index, _) in zip(scalars, scalars, strict=True):
        if not re.fullmatch("[0-9]{1,7}", index):
            cause = f"{quoted(token)} has the id {quoted(index)}"
            raise Enc2DecError(cause, _REMEDY, document.name, line)
        if token in ids or int(index) in taken:
            cause = f"{quoted(token)} or its id {index} is listed twice"
            raise Enc2DecError(cause, "Remove one of the two lines.", document.name, line)
        ids[token] = int(index)
        taken.add(ids[token])
    if missing := [token for token in ("</s>", "<unk>") if token not in ids]:
        cause = f"this Marian vocabulary has no {missing[0]}"
        raise Enc2DecError(cause, "Its first lines should be </s>: 0 and <unk>: 1.", document.name)
    return DictionaryTokenizer(Vocabulary(ids), "marian")


def _scalars(document: Document) -> Iterator[tuple[str, int]]:
    """Keys and values in turn, with their lines. Loading would turn the word "no" into False."""
    import yaml

    depth = 0
    try:
        for event in yaml.parse(document.text, getattr(yaml, "CBaseLoader", yaml.BaseLoader)):
            line = event.start_mark.line + 1 if event.start_mark else 0
            if isinstance(event, yaml.ScalarEvent) and depth and not (event.anchor or event.tag):
                yield event.value, line
            elif isinstance(event, yaml.MappingStartEvent) and not depth:
                depth = 1
            elif isinstance(event, yaml.NodeEvent):
                raise Enc2DecError("this is not a token and an id", _REMEDY, document.name, line)
    except yaml.MarkedYAMLError as error:
        # An open quote is noticed only at the end of the file, so name the line where it began.
        mark = error.context_mark if "scanning" in (error.context or "") else error.problem_mark
        cause = f"this is not valid YAML ({error.problem})"
        raise Enc2DecError(cause, _REMEDY, document.name, mark.line + 1 if mark else None) from None
    except yaml.reader.ReaderError as error:
        line = document.text.count("\n", 0, document.text.find(chr(error.character))) + 1
        cause = "this is not valid YAML (it holds a control character)"
        raise Enc2DecError(cause, _REMEDY, document.name, line) from None
