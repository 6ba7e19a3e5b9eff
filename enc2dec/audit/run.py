"""The audit: check each shard, compare all pairs by their measures, and rank what is found."""

from collections.abc import Iterable, Mapping
from dataclasses import replace

import numpy as np

from enc2dec.audit.access import AnyCorpus, pool_of, sharded
from enc2dec.audit.measuring.ledger import Ledger
from enc2dec.audit.numbering import Numbering
from enc2dec.audit.places import Side
from enc2dec.audit.records import Report, ranked
from enc2dec.audit.rules.check import Whole
from enc2dec.audit.rules.survey import survey
from enc2dec.audit.rules.table import CHECKS
from enc2dec.audit.scoring.slips.uneven import uneven_files
from enc2dec.config import BatchSettings
from enc2dec.corpus import Corpus
from enc2dec.corpus.shards import ShardedCorpus
from enc2dec.errors import Enc2DecError
from enc2dec.progress import Progress, silent
from enc2dec.text import quoted
from enc2dec.tokenization import CustomTokenizer, Tokenizer
from enc2dec.tokenization.custom import as_tokenizer
from enc2dec.workers import Workers


def audit_corpus(
    corpus: AnyCorpus,
    against: Iterable[Corpus] | Corpus = (),
    *,
    src_tok: Tokenizer | CustomTokenizer | None = None,
    trg_tok: Tokenizer | CustomTokenizer | None = None,
    batching: BatchSettings | None = None,
    scores: bool = True,
    workers: Workers | int | None = 1,
    progress: Progress = silent,
) -> Report:
    """Find what is wrong with a corpus, and where. Its shards and workers do not change the result.

    `against` are validation and test sets, which it should not overlap. The tokenizers, and the
    limits in `batching`, are checked if given. `scores=False` runs the rules alone. `workers` is
    a count of processes, or None for one a core.

    >>> corpus = Corpus.from_pairs([("sun", "sol"), ("R&amp;D", "I+D"), ("sun", "sol")])
    >>> [(f.code, f.lines.tolist()) for f in audit_corpus(corpus, scores=False).findings]
    [('escapes', [2]), ('duplicate', [3])]
    """
    many = isinstance(against, Iterable) and not isinstance(against, Corpus | str)
    big, held_out = sharded(corpus), tuple(map(_in_memory, against if many else [against]))
    given: dict[Side, Tokenizer | CustomTokenizer | None] = {"src": src_tok, "trg": trg_tok}
    tokenizers = {side: as_tokenizer(tok) for side, tok in given.items() if tok is not None}
    if not isinstance(batching, BatchSettings | None):
        remedy = 'Pass a section such as Config(batching={"src_max": 50}).batching.'
        raise Enc2DecError(f"batching cannot be {quoted(batching)}", remedy)
    with pool_of(workers) as pool:
        report = _audit(big, held_out, tokenizers, batching, scores, pool, progress)
    return replace(report, corpus=corpus)


def _audit(
    big: ShardedCorpus,
    held_out: tuple[Corpus, ...],
    tokenizers: Mapping[Side, Tokenizer],
    batching: BatchSettings | None,
    scores: bool,
    workers: Workers,
    progress: Progress,
) -> Report:
    entries, hits = survey(big, tokenizers, batching, workers, progress)
    ledger, findings = Ledger.of(big, entries, held_out), []
    for done, (code, check) in enumerate(CHECKS.items()):
        progress("Comparing the pairs", done / len(CHECKS))
        found = check.find(ledger) if isinstance(check, Whole) else hits.pop(code)
        findings.append(check.finding(big, found))
    # Only files of unequal length need their lines' sizes again, to say where they part.
    sizes = [side["size"].copy() for side in ledger.sides.values() if Numbering.of(big).uneven()]
    del entries, ledger, found  # the scores need the room

    report = Report((), (), np.empty(0), len(big), big.fingerprint, held_out)
    if scores and not big.monolingual:
        from enc2dec.audit.scoring.judge import judge

        judged = judge(big, progress, workers)
        findings += judged.findings
        report = replace(
            report,
            slips=judged.slips,
            scores=judged.scores,
            blank=judged.blank,
            sample=judged.sample,
        )
    if sizes:
        uneven, slips = uneven_files(big, sizes, report.slips, report.scores)
        findings, report = [*findings, uneven], replace(report, slips=slips)
    progress("Comparing the pairs", 1)
    return replace(report, findings=ranked(filter(None, findings)))


def _in_memory(given: object) -> Corpus:
    if isinstance(given, Corpus):
        return given
    whole = sharded(given)
    return whole.take(np.arange(len(whole)))
