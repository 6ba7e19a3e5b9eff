"""Train the planned model on the planned batches.

    python train.py --steps 100 --device cuda --save model.pt

The settings are in enc2dec.toml, beside this file. The model and its step come from
`enc2dec.models`, since those are what the memory was predicted for: plan again if you change them.
A large corpus is first tokenised into corpus.pack, beside this file, which later runs use again.
"""

import argparse
import sys
from itertools import count, islice
from pathlib import Path

import torch

from enc2dec import Config, Enc2DecError, Pipeline
from enc2dec.cli.output import progress_on_stderr
from enc2dec.devices import find_device
from enc2dec.models import Trainer, build_model
from enc2dec.scale.packing import packed_if_large


def train(options: argparse.Namespace) -> None:
    config = Config.load(Path(__file__).with_name("enc2dec.toml"))
    device = find_device(options.device or config.memory.device)
    if device.type != config.memory.device:
        print(f"The plan is for {config.memory.device}: {device} may need more.", file=sys.stderr)

    with progress_on_stderr() as progress:
        config = packed_if_large(config, Path(__file__).with_name("corpus.pack"), progress)
    # Only the current batch goes to the device, as only that was counted.
    pipe = Pipeline(config.replace(batching={"device": "cpu"}))
    loader = pipe.loader()
    batches = (batch for _epoch in count() for batch in loader)  # each pass has a new order

    torch.manual_seed(config.batching.seed)  # for dropout
    vocabularies = len(pipe.src_tok), len(pipe.trg_tok)
    model = build_model(config.model, *vocabularies, seed=config.batching.seed, device=device)
    trainer = Trainer(
        model,
        optimiser=config.model.optimiser,
        precision=config.model.precision,
        learning_rate=options.learning_rate,
    )

    for step, batch in enumerate(islice(batches, options.steps or len(loader)), start=1):
        batch = batch.batch_first.to(device)
        loss = trainer.step(batch)  # forward, cross-entropy on the real tokens, backward, update
        (rows, src_width), trg_width = batch.src.shape, batch.trg_in.shape[1]
        print(f"step {step}: loss {loss:.3f} on {rows} x {src_width} x {trg_width}", flush=True)

    if options.save:
        options.save.parent.mkdir(parents=True, exist_ok=True)
        torch.save(model.state_dict(), options.save)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description="Train the planned model on the planned batches.")
    parser.add_argument("--steps", type=int, help="how many batches (default: one epoch)")
    parser.add_argument("--device", help="cpu, cuda or cuda:N (default: the one planned for)")
    parser.add_argument("--learning-rate", type=float, default=3e-4)
    parser.add_argument("--save", type=Path, help="a file for the trained weights")
    options = parser.parse_args()
    if options.steps is not None and options.steps < 1:
        parser.error("--steps should be at least 1")
    try:
        train(options)
    except Enc2DecError as error:
        parser.exit(2, f"Error: {error}\n")
