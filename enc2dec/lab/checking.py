"""What the batch check says of a run's batches, told only what any user could tell it."""

from enc2dec.checks import Findings, check_batch
from enc2dec.lab.codebook import END, PAD, START, UNK
from enc2dec.lab.faults import Experiment, Feed
from enc2dec.lab.settings import LabSettings
from enc2dec.lab.tasks import Task


def check_first_batch(task: Task, settings: LabSettings) -> Findings:
    return check_feed(Experiment(task, settings).first_batch())


def check_feed(feed: Feed) -> Findings:
    return check_batch(
        src=feed.src,
        trg_in=feed.trg_in,
        trg_out=feed.trg_out,
        src_mask=feed.src_mask,
        trg_mask=feed.trg_mask,
        causal_mask=feed.causal_mask,
        padding_index=PAD,
        bos_index=START,
        eos_index=END,
        unk_index=UNK,
        ignore_index=feed.ignore_index,
    )
