"""The audit: measure the corpus once, run every check on the measures, and rank what they find."""

from collections.abc import Iterable
from dataclasses import replace

import numpy as np

from enc2dec.audit.checks import CHECKS
from enc2dec.audit.evidence import Evidence
from enc2dec.audit.records import Report, Side, Slip, ranked
from enc2dec.audit.tokenizer_rules import encode
from enc2dec.audit.uneven import uneven_files
from enc2dec.config import BatchSettings
from enc2dec.corpus import Corpus
from enc2dec.errors import Enc2DecError
from enc2dec.progress import Progress, labelled, silent
from enc2dec.text import quoted
from enc2dec.tokenization import Tokenizer


def audit_corpus(
    corpus: Corpus,
    against: Iterable[Corpus] | Corpus = (),
    *,
    src_tok: Tokenizer | None = None,
    trg_tok: Tokenizer | None = None,
    batching: BatchSettings | None = None,
    scores: bool = True,
    progress: Progress = silent,
) -> Report:
    """Find what is wrong with a corpus, and where.

    `against` are validation and test sets, which it should not overlap. The tokenizers, and the
    limits in `batching`, are checked if given. `scores=False` runs the rules alone.

    >>> corpus = Corpus.from_pairs([("sun", "sol"), ("R&amp;D", "I+D"), ("sun", "sol")])
    >>> [(f.code, f.lines.tolist()) for f in audit_corpus(corpus, scores=False).findings]
    [('escapes', [2]), ('duplicate', [3])]
    """
    many = isinstance(against, Iterable) and not isinstance(against, Corpus | str)
    corpus, held_out = _checked(corpus), tuple(map(_checked, against if many else [against]))
    progress("Measuring the text", 0)
    evidence = Evidence.of(corpus, held_out)
    tokenizers: dict[Side, Tokenizer | None] = {"src": src_tok, "trg": trg_tok}
    encoded = {
        side: encode(column.texts, tok, labelled(progress, "Source" if side == "src" else "Target"))
        for side, column in evidence.columns.items()
        if (tok := tokenizers[side]) is not None
    }
    evidence = replace(evidence, encoded=encoded, batching=batching)
    findings = []
    for done, check in enumerate(CHECKS.values()):
        progress("Running the rules", done / len(CHECKS))
        findings.append(check.run(evidence))

    slips: list[Slip] = []
    values = np.empty(0)
    if scores and not corpus.monolingual:
        from enc2dec.audit.statistical import judge

        judgement = judge(corpus, progress)
        slips, values = list(judgement.slips), judgement.scores
        findings += judgement.findings
    uneven, slips = uneven_files(evidence, slips, values)
    progress("Running the rules", 1)
    found = ranked(filter(None, [*findings, *uneven]))
    return Report(found, tuple(slips), values, len(corpus), corpus.digest, held_out)


def _checked(given: object) -> Corpus:
    if not isinstance(given, Corpus):
        remedy = "Pass what read_corpus or Corpus.from_pairs returns."
        raise Enc2DecError(f"{quoted(given)} is not a corpus", remedy)
    return given
