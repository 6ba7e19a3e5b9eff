"""Predicted memory beside a real training step's, and what a prediction costs.

    python -m benchmarks.memory_accuracy [--device cuda] [--cases 60] [--seed 0]

It needs only torch and enc2dec's core. With transformers installed it adds T5, BART and Marian.
"""

import argparse
import random
import time
from collections.abc import Iterator
from importlib.util import find_spec
from typing import Any

import numpy as np
import torch

from enc2dec.devices import find_device
from enc2dec.errors import Enc2DecError
from enc2dec.memory import (
    PRESETS,
    CustomModel,
    ModelSpec,
    check_measurement,
    cost_model,
    measure_memory,
    predict_memory,
)

Shape = tuple[int, int, int]
Case = tuple[str, ModelSpec | CustomModel, Shape]
OPTIONS: dict[str, list[Any]] = {
    "arch": ["transformer", "gru"],
    "d_model": [32, 64, 128],
    "heads": [1, 2, 4, 8],
    "d_ff": [32, 128, 512],
    "encoder_layers": [1, 2, 3],
    "decoder_layers": [1, 2, 3],
    "dropout": [0, 0.1],
    "tied_embeddings": [False, True],
    "precision": ["fp32", "fp32", "bf16", "fp16"],
    "optimiser": ["adam", "sgd"],
    "attention": ["auto", "plain", "efficient"],
    "src_vocab_size": [5, 300, 2000],
    "trg_vocab_size": [5, 300, 2000],
}
ROWS, WIDTHS = [1, 2, 8, 32, 100], [1, 2, 3, 9, 30, 70, 200]


def preset(name: str, vocabulary: int, **options: Any) -> ModelSpec:
    spec = ModelSpec(**dict(PRESETS[name]), src_vocab_size=vocabulary, trg_vocab_size=vocabulary)
    return spec.replace(**options)


def random_cases(count: int, seed: int) -> Iterator[Case]:
    """Small models with every option, where one forgotten tensor shows."""
    draw = random.Random(seed)
    for _ in range(count):
        spec = ModelSpec(**{name: draw.choice(values) for name, values in OPTIONS.items()})
        numbers = 200_000 if spec.precision == "fp32" else 30_000  # a CPU is slow in half precision
        shapes = [(b, s, t) for b in ROWS for s in WIDTHS for t in WIDTHS]
        shape = draw.choice([x for x in shapes if x[0] * sum(x[1:]) * spec.d_model < numbers])
        yield " ".join(map(str, dict(spec).values())), spec, shape


def preset_cases(device: str) -> Iterator[Case]:
    if device == "cpu":
        yield "base, 32k", preset("base", 32000), (16, 30, 30)
        yield "small, 8k", preset("small", 8000), (64, 20, 25)
        yield "tiny, 50", preset("tiny", 50), (2, 600, 600)
        yield "gru-base, 8k", preset("gru-base", 8000), (32, 30, 30)
        return
    changes: list[dict[str, Any]] = [{}, {"precision": "bf16"}, {"attention": "plain"}]
    changes.append({"precision": "fp16", "optimiser": "sgd", "tied_embeddings": True})
    for name in ("small", "base", "big", "gru-base"):
        for options in changes:
            for shape in ((8, 10, 10), (128, 30, 30), (8, 300, 250)):
                label = ", ".join([name, "32k", *map(str, options.values())])
                yield label, preset(name, 32000, **options), shape


def transformers_configs(d: int, layers: int, vocabulary: int) -> dict[str, Any]:
    from transformers import BartConfig, MarianConfig, T5Config

    common: dict[str, Any] = {"vocab_size": vocabulary, "d_model": d, "decoder_start_token_id": 0}
    t5: dict[str, Any] = {"d_kv": d // 4, "d_ff": 4 * d, "num_layers": layers, "num_heads": 4}
    sizes: dict[str, Any] = {"layers": layers, "attention_heads": 4, "ffn_dim": 4 * d}
    bart = common | {f"{side}_{k}": n for side in ("encoder", "decoder") for k, n in sizes.items()}
    return {
        "T5": T5Config(**common, **t5),
        "BART": BartConfig(**bart),
        "Marian": MarianConfig(**bart, pad_token_id=0),
    }


def traced_cases(device: str) -> Iterator[Case]:
    size = (64, 2, 1000) if device == "cpu" else (512, 6, 32000)
    for name, config in transformers_configs(*size).items():
        yield name, CustomModel(config), (16, 20, 25)
        yield f"{name}, sgd", CustomModel(config, optimiser="sgd"), (1, 200, 150)
        yield f"{name}, bf16", CustomModel(config, precision="bf16"), (4, 40, 10)


def compare(title: str, cases: Iterator[Case], device: str, target: float, shown: int = 99) -> bool:
    """Print the largest errors, and say whether all are within the target."""
    rows = []
    for label, model, shape in cases:
        if refusal := check_measurement(model, *shape, device).refusal:
            print(f"skipped {label} at {shape}: {refusal}")
            continue
        real = measure_memory(model, *shape, device, check=False).peak_bytes
        predicted = predict_memory(model, *shape, device).peak_bytes
        rows.append((predicted / real - 1, predicted, real, " x ".join(map(str, shape)), label))
    errors = np.abs([row[0] for row in rows])
    met = bool(rows) and bool(errors.max() <= target)
    print(f"\n{title}, on {device}\n   error  predicted MB  measured MB  rows x src x trg  model")
    for error, predicted, real, drawn, label in sorted(rows, key=lambda r: -abs(r[0]))[:shown]:
        print(f"{error:+8.2%}{predicted / 1e6:14,.2f}{real / 1e6:13,.2f}{drawn:>18}  {label}")
    if rows:
        summary = f"median {np.median(errors):.3%}, worst {errors.max():.2%} of {len(rows)}"
        print(f"{summary}; target {target:.0%}: {'met' if met else 'MISSED'}")
    return met


def check_accuracy(device: str, cases: int = 60, seed: int = 0) -> bool:
    """Print every table for this device, and say whether each met its target."""
    find_device(device)
    print(f"\ntorch {torch.__version__}, {torch.get_num_threads()} CPU threads")
    built_in, traced = (0.01, 0.02) if device == "cpu" else (0.05, 0.05)
    met = [compare("Presets", preset_cases(device), device, built_in)]
    if device == "cpu":  # on a GPU, models this small weigh less than cuBLAS's workspace
        met.append(compare("Random small models", random_cases(cases, seed), device, built_in, 5))
    if find_spec("transformers"):
        met.append(compare("Traced models", traced_cases(device), device, traced))
    return all(met)


def time_predictions(device: str) -> None:
    shapes = np.random.default_rng(0).integers(2, 200, (3, 100_000))
    print("\nmodel     first figure ms  us a batch (target: under 10)")
    for name in ("base", "gru-base"):
        began = time.process_time()
        cost = cost_model(preset(name, 31999), device)
        cost.figure(2, 2, 2)
        ready = time.process_time()
        cost.peak(*shapes)
        each = (time.process_time() - ready) / shapes.shape[1]
        print(f"{name:10}{(ready - began) * 1e3:15.1f}{each * 1e6:12.2f}")


def main() -> None:
    parser = argparse.ArgumentParser(description="Predicted memory beside a real step's.")
    parser.add_argument("--device", default="cpu", help="cpu, cuda or cuda:N")
    parser.add_argument("--cases", type=int, default=60, help="how many random models, on a CPU")
    parser.add_argument("--seed", type=int, default=0)
    given = parser.parse_args()
    try:
        time_predictions(given.device)
        raise SystemExit(not check_accuracy(given.device, given.cases, given.seed))
    except Enc2DecError as error:
        parser.exit(2, f"{error}\n")


if __name__ == "__main__":
    main()
