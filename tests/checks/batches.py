"""Real batches: the sample corpus through other people's collators, and through our loader."""

from functools import cache

import numpy as np
import torch
from torch.nn.utils.rnn import pad_sequence

from enc2dec import sample_corpus, train_tokenizer
from tests.tokenization.imported.models import BART, T5, model_file

TINY = {"d_model": 8, "encoder_layers": 1, "decoder_layers": 1}
TINY |= {"encoder_attention_heads": 1, "decoder_attention_heads": 1}
TINY |= {"encoder_ffn_dim": 8, "decoder_ffn_dim": 8}


@cache
def own_tokenizer():
    corpus = sample_corpus()
    return train_tokenizer(corpus.src + corpus.trg, vocab_size=700)


def pairs(seed, rows):
    corpus = sample_corpus()
    return [corpus[int(i)] for i in np.random.default_rng(seed).choice(len(corpus), rows, False)]


@cache
def transformers_parts(family):
    """A real tokenizer, and a tiny real model that makes the decoder's input from the labels."""
    import transformers as hf
    from tokenizers import Tokenizer, models, pre_tokenizers, processors

    if family == "marian":  # numbered as Marian's vocabularies are: </s>, <unk>, ..., <pad>
        corpus = sample_corpus()
        words = sorted({word for line in corpus.src + corpus.trg for word in line.split()})
        vocab = {word: i for i, word in enumerate(["</s>", "<unk>", *words, "<pad>"])}
        core = Tokenizer(models.WordLevel(vocab, "<unk>"))
        core.pre_tokenizer = pre_tokenizers.WhitespaceSplit()
        core.post_processor = processors.TemplateProcessing("$A </s>", None, [("</s>", 0)])
    else:
        core = Tokenizer.from_file(
            str(model_file({"t5": T5, "bart": BART}[family], "tokenizer.json"))
        )
    marks = {"pad_token": "<pad>", "eos_token": "</s>", "unk_token": "<unk>"}
    tok = hf.PreTrainedTokenizerFast(tokenizer_object=core, **marks)
    if family == "t5":
        config = hf.T5Config(d_model=8, d_kv=8, d_ff=8, num_layers=1, decoder_start_token_id=0)
    elif family == "bart":
        config = hf.BartConfig(**TINY)
    else:
        pad = tok.pad_token_id
        ids = {"pad_token_id": pad, "decoder_start_token_id": pad, "decoder_vocab_size": len(tok)}
        config = hf.MarianConfig(vocab_size=len(tok), **ids, **TINY)
    with torch.device("meta"):
        return tok, hf.AutoModelForSeq2SeqLM.from_config(config)


def collated(family, seed, rows=8, limit=None, with_model=True, **options):
    from transformers import DataCollatorForSeq2Seq

    tok, model = transformers_parts(family)
    cut = {"truncation": True, "max_length": limit} if limit else {}
    features = [tok(pair.src, text_target=pair.trg, **cut) for pair in pairs(seed, rows)]
    return DataCollatorForSeq2Seq(tok, model if with_model else None, **options)(features)


def _padded(rows, pad, side="right"):
    return pad_sequence([torch.tensor(row) for row in rows], True, pad, side)


def _encoded(seed, rows):
    tok = own_tokenizer()  # its words start at 4, as fairseq's and JoeyNMT's do
    return zip(*((tok.encode(p.src), tok.encode(p.trg)) for p in pairs(seed, rows)), strict=True)


def fairseq(seed, rows=8):
    src, trg = _encoded(seed, rows)
    inputs = {
        "src_tokens": _padded([[*row, 2] for row in src], 1, "left"),
        "src_lengths": torch.tensor([len(row) + 1 for row in src]),
        "prev_output_tokens": _padded([[2, *row] for row in trg], 1),
    }
    target = _padded([[*row, 2] for row in trg], 1)
    return {"id": torch.arange(rows), "nsentences": rows, "net_input": inputs, "target": target}


def joeynmt(seed, rows=8):
    src, trg = _encoded(seed, rows)
    src, trg = _padded([[*row, 3] for row in src], 1), _padded([[2, *row, 3] for row in trg], 1)
    return {
        "src": src,
        "src_mask": (src != 1).unsqueeze(1),
        "trg_input": trg.masked_fill(trg == 3, 1)[:, :-1],
        "trg": trg[:, 1:],
        "trg_mask": (trg[:, 1:] != 1).unsqueeze(1),
    }


def textbook(seed, rows=8):
    """Padded whole and then sliced, so that short rows keep <end> in the decoder's input."""
    src, trg = _encoded(seed, rows)
    src, trg = _padded(src, 0), _padded([[1, *row, 2] for row in trg], 0)
    return {"src": src, "trg_in": trg[:, :-1], "trg_out": trg[:, 1:], "src_mask": src != 0}


FAMILIES = ("t5", "bart", "marian", "fairseq", "joeynmt", "enc2dec")


def real_batch(family, seed, rows=8):
    makers = {"fairseq": fairseq, "joeynmt": joeynmt, "enc2dec": textbook}
    return makers[family](seed, rows) if family in makers else collated(family, seed, rows)
