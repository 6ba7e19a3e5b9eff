"""Pairs written in every format and container, by other people's libraries where there is one."""

import bz2
import csv
import gzip
import io
import json
import lzma
import tarfile
import xml.etree.ElementTree as ET
import zipfile
from functools import partial
from xml.sax.saxutils import escape

import openpyxl
import pyarrow as pa
import pyarrow.parquet as pq
import zstandard


def delimited(pairs, **dialect):
    stream = io.StringIO()
    csv.writer(stream, lineterminator="\n", **dialect).writerows([("en", "fr"), *pairs])
    return stream.getvalue()


def records(pairs):
    return [{"en": src, "fr": trg} for src, trg in pairs]


def nested(pairs):
    return [{"id": n, "translation": record} for n, record in enumerate(records(pairs))]


def json_lines(items):
    return "".join(json.dumps(item, ensure_ascii=False) + "\n" for item in items)


def parquet(table, **options):
    stream = io.BytesIO()
    pq.write_table(
        pa.Table.from_pylist(table) if isinstance(table, list) else table, stream, **options
    )
    return stream.getvalue()


def workbook(**sheets):
    book, stream = openpyxl.Workbook(), io.BytesIO()
    book.remove(book.active)
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    book.save(stream)
    return stream.getvalue()


def _xml(root):
    ET.indent(root)
    return ET.tostring(root, "unicode", xml_declaration=True)


def tmx(pairs):
    root = ET.Element("tmx", version="1.4")
    ET.SubElement(root, "header", srclang="en")
    body = ET.SubElement(root, "body")
    for src, trg in pairs:
        unit = ET.SubElement(body, "tu")
        for language, text in (("fr", trg), ("en", src)):
            ET.SubElement(ET.SubElement(unit, "tuv", {"xml:lang": language}), "seg").text = text
    return _xml(root)


def xliff(pairs, version):
    root = ET.Element(
        "xliff", version=version, xmlns=f"urn:oasis:names:tc:xliff:document:{version}"
    )
    file = ET.SubElement(root, "file")
    if version == "1.2":
        file.attrib |= {"source-language": "en", "target-language": "fr"}
        file = ET.SubElement(file, "body")
    else:
        root.attrib |= {"srcLang": "en", "trgLang": "fr"}
    for src, trg in pairs:
        unit = ET.SubElement(file, "trans-unit" if version == "1.2" else "unit")
        unit = unit if version == "1.2" else ET.SubElement(unit, "segment")
        ET.SubElement(unit, "source").text = src
        ET.SubElement(unit, "target").text = trg
    return _xml(root)


def segs(texts):
    return "".join(f'<seg id="{n}">{escape(text)}</seg>\n' for n, text in enumerate(texts, 1))


def wmt(pairs):
    src, trg = map(segs, zip(*pairs, strict=True))
    sides = f'<src lang="en">\n{src}</src>\n<ref lang="fr" translator="A">\n{trg}</ref>'
    return f'<dataset>\n<doc id="d">\n{sides}\n</doc>\n</dataset>\n'


def sets(pairs, around):
    tags = [("srcset", 'srclang="en"'), ("refset", 'trglang="fr"')]
    return [
        around.format(f'<{tag} {language}>\n<doc docid="d">\n{segs(side)}</doc>\n</{tag}>\n')
        for (tag, language), side in zip(tags, zip(*pairs, strict=True), strict=True)
    ]


# Each gives the content of one file or a list of two, under the name of its row in FORMATS.
WRITERS = {
    "text:aligned": lambda pairs: ["\n".join(side) + "\n" for side in zip(*pairs, strict=True)],
    "tsv": partial(delimited, delimiter="\t"),
    "csv": delimited,
    "csv:semicolons": partial(delimited, delimiter=";"),
    "csv:quoted": partial(delimited, quoting=csv.QUOTE_ALL),
    "bars": lambda pairs: "".join(f"{src} ||| {trg}\n" for src, trg in pairs),
    "json:one line": lambda pairs: json.dumps(records(pairs)),
    "json:indented": lambda pairs: json.dumps(nested(pairs), indent="\t", ensure_ascii=False),
    "json:wrapped": lambda pairs: json.dumps({"version": 1, "data": nested(pairs)}, indent=1),
    "json:lists": lambda pairs: json.dumps(pairs, indent=1),
    "json:lines": lambda pairs: json_lines(records(pairs)),
    "json:nested lines": lambda pairs: json_lines(nested(pairs)),
    "parquet": lambda pairs: parquet(records(pairs)),
    "parquet:nested": lambda pairs: parquet(nested(pairs), row_group_size=2),
    "xlsx": lambda pairs: workbook(Sheet=[("en", "fr"), *pairs]),
    "tmx": tmx,
    "xliff:1.2": partial(xliff, version="1.2"),
    "xliff:2.0": partial(xliff, version="2.0"),
    "wmt": wmt,
    "wmt:sgm": partial(sets, around="{}"),
    "wmt:iwslt": partial(sets, around='<?xml version="1.0"?>\n<mteval>\n{}</mteval>\n'),
}


def zipped(members):
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return stream.getvalue()


def tarred(members):
    stream = io.BytesIO()
    with tarfile.open(fileobj=stream, mode="w:gz") as archive:
        for name, content in members.items():
            entry = tarfile.TarInfo(name)
            entry.size = len(content)
            archive.addfile(entry, io.BytesIO(content))
    return stream.getvalue()


CONTAINERS = {
    "plain": bytes,
    "gz": gzip.compress,
    "bz2": bz2.compress,
    "xz": partial(lzma.compress, preset=0),
    "zst": zstandard.compress,
    "zip": lambda data: zipped({"README": "Hi", "x/data": data, "__MACOSX/x/._data": b"\0\5"}),
    "tar.gz": lambda data: tarred({"./x/data": data}),
}


def files_of(writer, pairs, encode=str.encode):
    written = WRITERS[writer](pairs)
    files = written if isinstance(written, list) else [written]
    return [encode(file) if isinstance(file, str) else file for file in files]
