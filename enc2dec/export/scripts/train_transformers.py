"""The planned batches in a transformers model: a few steps of a small T5 with random weights.

Put your own model in its place. The plan's memory figures are for the model of train.py, so check
yours with enc2dec.predict_memory before you rely on the budget.
"""

from itertools import islice
from pathlib import Path

import torch
from transformers import T5Config, T5ForConditionalGeneration

from enc2dec import Config, Pipeline
from enc2dec.scale.packing import packed_if_large

if __name__ == "__main__":
    config = Config.load(Path(__file__).with_name("enc2dec.toml"))
    config = packed_if_large(config, Path(__file__).with_name("corpus.pack"))
    pipe = Pipeline(config.replace(batching={"device": "cpu"}))
    size = {"d_model": 64, "d_kv": 16, "d_ff": 128, "num_layers": 2, "num_heads": 4}
    # T5 has one embedding table for both sides, so it should have one vocabulary: shared = true.
    t5 = T5Config.from_dict({"vocab_size": max(len(pipe.src_tok), len(pipe.trg_tok)), **size})
    model = T5ForConditionalGeneration(t5)
    optimiser = torch.optim.AdamW(model.parameters(), lr=1e-3)

    for step, batch in enumerate(islice(pipe.loader(), 3), start=1):
        # input_ids, decoder_input_ids, both masks, and labels with -100 on the padding.
        loss = model(**batch.for_transformers()).loss
        loss.backward()
        optimiser.step()
        optimiser.zero_grad()
        print(f"step {step}: loss {loss.item():.3f}")
