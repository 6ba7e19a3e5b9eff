"""One file a format. Each has `recognise(document)` and `read(document, options) -> Table`."""

from collections.abc import Callable
from dataclasses import dataclass

from enc2dec.corpus.formats import bars, csv, json, parquet, text, tmx, tsv, wmt, xliff, xlsx, xml
from enc2dec.corpus.options import Options
from enc2dec.corpus.tables.table import Table
from enc2dec.corpus.text.document import Document


@dataclass(frozen=True)
class Format:
    title: str
    recognise: Callable[[Document], bool]
    read: Callable[[Document, Options], Table]
    by_line: bool = False
    """Whether a file that looks like this could just as well be one side of a pair."""


# The first that recognises a file reads it, so the surest signs come first.
FORMATS = {
    "parquet": Format("Parquet", parquet.recognise, parquet.read),
    "xlsx": Format("an xlsx workbook", xlsx.recognise, xlsx.read),
    "tmx": Format("TMX", tmx.recognise, tmx.read),
    "xliff": Format("XLIFF", xliff.recognise, xliff.read),
    "wmt": Format("WMT or IWSLT XML", wmt.recognise, wmt.read),
    "xml": Format("XML", xml.recognise, xml.refuse),
    "json": Format("JSON", json.recognise, json.read),
    "tsv": Format("a tab-separated table", tsv.recognise, tsv.read, by_line=True),
    "bars": Format('"source ||| target"', bars.recognise, bars.read, by_line=True),
    "csv": Format("CSV", csv.recognise, csv.read, by_line=True),
    "text": Format("plain text", text.recognise, text.read, by_line=True),
}


def format_of(document: Document, options: Options) -> str:
    """
    >>> from enc2dec.corpus import Upload
    >>> format_of(Document(Upload("a.txt", b"sun;sol")), Options())
    'csv'
    """
    if options.file_format is not None:
        if options.file_format not in FORMATS.keys() - {"xml"}:
            known = ", ".join(name for name in FORMATS if name != "xml")
            raise options.refuse("file_format", f"Use one of: {known}.")
        return options.file_format
    if options.separator is not None:
        return "tsv" if csv.separator_named(options) == "\t" else "csv"
    return next(name for name, kind in FORMATS.items() if kind.recognise(document))
