"""How long a plan takes once the corpus is encoded, and what it gains over a guessed batch size.

python -m benchmarks.planner
"""

import time

from benchmarks.figures import report
from benchmarks.inputs import million_pairs, multi30k_files
from enc2dec import Config, Corpus, Pipeline, read_corpus
from enc2dec.planning import plan_training
from enc2dec.text import percent

MEMORY = "8GiB"


def halving(pipe: Pipeline, tensor_bytes: int) -> Pipeline:
    """What people do: shuffle, and halve the rows until the first epoch no longer crashes."""
    tries = (pipe.replace(batching={"batch_size": 2**power}) for power in range(12, -1, -1))
    return next(tried for tried in tries if tried.memory().first_over(tensor_bytes) is None)


def main() -> None:
    multi30k, million = read_corpus(*multi30k_files()), Corpus.from_pairs(million_pairs())
    print(f"Transformer-base, 8k BPE, {MEMORY} on a CPU")
    met = True
    for name, corpus, target in (("Multi30k", multi30k, 1), ("million-pairs", million, 4)):
        pipe = Pipeline(Config(tokenizer={"vocab_size": 8000}), corpus=corpus)
        pipe.replace(batching={"max_tokens": 4096}).plan()  # encodes, and loads the kernels
        wall, cpu = time.perf_counter(), time.process_time()
        plan = plan_training(pipe, MEMORY)
        str(plan)
        wall, cpu = time.perf_counter() - wall, time.process_time() - cpu
        line = f"\n{name}: {wall:.2f} s ({cpu:.2f} s of CPU); target {target} s"
        met &= report(line, wall <= target)
        guess = halving(pipe, plan.tensor_bytes)
        epochs = {f"{guess.config.batching.batch_size} rows, by halving": guess.plan()}
        epochs |= {f"by {by}": choice.memory.plan for by, choice in plan.choices.items()}
        for label, epoch in epochs.items():
            print(f"  {label:22} {len(epoch):7,} batches {percent(epoch.padding_share):>6} padding")
    raise SystemExit(not met)


if __name__ == "__main__":
    main()
