"""Train your own model on the planned batches.

    python train_own.py my_module:MODEL --steps 100 --device cuda --save model.pt

A folder cannot hold your code, so name what you gave plan_training: the CustomModel or the
transformers config, in a module that can be imported from here or from the current folder.
The plan holds for that model alone: plan again if you change it.
"""

import argparse
import pkgutil
import sys
from itertools import count, islice
from pathlib import Path

import torch

from enc2dec import Config, CustomModel, Enc2DecError, Pipeline
from enc2dec.devices import find_device
from enc2dec.models import Trainer
from enc2dec.scale.packing import packed_if_large


def train(own: CustomModel, options: argparse.Namespace) -> None:
    config = Config.load(Path(__file__).with_name("enc2dec.toml"))
    device = find_device(options.device or config.memory.device)
    config = packed_if_large(config, Path(__file__).with_name("corpus.pack"))
    loader = Pipeline(config.replace(batching={"device": "cpu"})).loader()
    batches = (batch for _epoch in count() for batch in loader)

    torch.manual_seed(config.batching.seed)
    # A module is trained as it is: a copy would be a second set of weights, which was not counted.
    model = (own.model if isinstance(own.model, torch.nn.Module) else own.build()).to(device)
    trainer = Trainer(
        model,
        optimiser=own.optimiser,
        precision=own.precision,
        learning_rate=options.learning_rate,
        loss=own.loss,
    )
    for step, batch in enumerate(islice(batches, options.steps or len(loader)), start=1):
        print(f"step {step}: loss {trainer.step(batch.batch_first.to(device)):.3f}", flush=True)

    if options.save:
        options.save.parent.mkdir(parents=True, exist_ok=True)
        torch.save(model.state_dict(), options.save)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description="Train your own model on the planned batches.")
    parser.add_argument("model", help="what was planned for, as module:attribute")
    parser.add_argument("--steps", type=int, help="how many batches (default: one epoch)")
    parser.add_argument("--device", help="cpu, cuda or cuda:N (default: the one planned for)")
    parser.add_argument("--learning-rate", type=float, default=3e-4)
    parser.add_argument("--save", type=Path, help="a file for the trained weights")
    options = parser.parse_args()
    if options.steps is not None and options.steps < 1:
        parser.error("--steps should be at least 1")
    sys.path.append("")
    try:
        named = pkgutil.resolve_name(options.model)
    except (ImportError, AttributeError, ValueError) as error:
        parser.error(f"{options.model} cannot be imported ({error})")
    try:
        train(named if isinstance(named, CustomModel) else CustomModel(named), options)
    except Enc2DecError as error:
        parser.exit(2, f"Error: {error}\n")
