"""Which of the app's pictures a notebook shows for each kind of object."""

from typing import TYPE_CHECKING

from enc2dec.audit import Report
from enc2dec.batching.collate import FIELDS, Arrays
from enc2dec.charts.audit import findings_view, scores_view
from enc2dec.charts.cells import TENSORS, grid
from enc2dec.charts.check import check_view
from enc2dec.charts.embedding import embed, sentence
from enc2dec.charts.pair import tokens_view
from enc2dec.charts.slips import slips_view
from enc2dec.charts.tables import pairs_view
from enc2dec.charts.view import View
from enc2dec.checks import Findings
from enc2dec.corpus import Corpus
from enc2dec.text import counted, percent
from enc2dec.tokenization.shown import Tokenization

if TYPE_CHECKING:
    from enc2dec.batching.batch import Batch

PAIRS, ROWS = 10, 8


def to_html(thing: object) -> str | None:
    """None makes the notebook fall back on `repr`."""
    match thing:
        case Corpus():
            return _corpus(thing)
        case Tokenization():
            return embed(tokens_view(thing.text, thing.tok, "src"), repr(thing))
        case Report():
            return _report(thing)
        case Findings():
            return sentence(f"{thing.summary}.") + embed(check_view(thing), str(thing))
    from enc2dec.batching.batch import Batch  # last, since it loads torch

    return _batch(thing) if isinstance(thing, Batch) else None


def _corpus(corpus: Corpus) -> str:
    rows = range(min(PAIRS, len(corpus)))
    first = f" These are the first {PAIRS}." * (len(corpus) > PAIRS)
    plain = "\n".join(f"{corpus.src[row][:200]}  |  {corpus.trg[row][:200]}" for row in rows)
    heading = sentence(f"{corpus.name}: {counted(len(corpus), 'pair')}.{first}")
    return heading + embed(pairs_view(corpus, rows), plain) + "".join(map(sentence, corpus.notes))


def _report(report: Report) -> str | None:
    if not isinstance(corpus := report.corpus, Corpus):
        return None
    found = counted(len(report.findings), "finding")
    parts = [sentence(f"{corpus.name}: {found} in {counted(len(corpus), 'pair')}.")]
    if report.findings:
        parts.append(embed(findings_view(report, corpus), repr(report)))
    if report.slips:
        parts.append(embed(slips_view(report, corpus)))
    if len(report.scores):
        parts += [sentence("Translation scores:"), embed(scores_view(report, corpus))]
    return "".join(parts)


def _batch(batch: "Batch") -> str | None:
    if batch.tokenizers is None:
        return None
    fetched = {name: getattr(batch, name).cpu().numpy() for name in FIELDS}
    arrays, (src_tok, trg_tok) = Arrays(**fetched, layout=batch.layout), batch.tokenizers
    rows = range(min(ROWS, len(arrays.indices)))
    grids = [grid(arrays, name, src_tok if name == "src" else trg_tok, rows) for name in TENSORS]
    cells, real = arrays.src.size + arrays.trg_out.size, arrays.src_lengths + arrays.trg_lengths
    padding = percent(1 - real.sum() / cells)
    heading = sentence(f"A batch of {counted(len(real), 'row')}, of which {padding} is padding.")
    return heading + embed(View("tensors", {"grids": grids}), repr(batch))
