"""How soon a healthy run learns number words on one core, and what each fault does to it.

The peer is a bare PyTorch loop: the same model and steps on ready-made batches, with no exams.
Times are CPU seconds, without the import of torch. With `--more`, the other tasks and the GRU.
"""

import statistics
import sys
import time
from itertools import cycle, islice

import torch

from enc2dec.batching.loader import Loader
from enc2dec.lab.checking import check_first_batch
from enc2dec.lab.faults import FAULTS, Experiment
from enc2dec.lab.settings import LabSettings
from enc2dec.lab.tasks import GENERATORS, Task, make_task
from enc2dec.lab.training import train
from enc2dec.lab.verdict import judge
from enc2dec.models import batch_loss, build_model

SEEDS, TARGET_MATCH, TARGET_SECONDS = range(5), 0.95, 10.0


def bare_loop(task: Task, settings: LabSettings) -> float:
    batches = list(Loader(task.train, Experiment(task, settings).batching))
    model = build_model(settings.model, len(task.src), len(task.trg))
    optimiser = torch.optim.Adam(model.parameters(), settings.learning_rate)
    begin = time.process_time()
    for batch in islice(cycle(batches), settings.steps):
        torch.autograd.backward(batch_loss(model, batch))
        optimiser.step()
        optimiser.zero_grad()
    return time.process_time() - begin


def healthy_runs(task: Task, settings: LabSettings, seeds: range) -> tuple[float, float]:
    """The lowest exact match, and the median time."""
    matches, times = [], []
    for seed in seeds:
        begin = time.process_time()
        matches.append(train(task, settings.replace(seed=seed)).exact_match)
        times.append(time.process_time() - begin)
    each = " ".join(f"{match:6.1%}" for match in matches)
    print(f"{task.key!s:9}{settings.arch:12}{statistics.median(times):5.1f} s  {each}", flush=True)
    return min(matches), statistics.median(times)


def faults(task: Task, settings: LabSettings, names: list[str]) -> None:
    healthy = train(task, settings)
    print(f"\n{settings.model_dump(exclude_defaults=True) or 'Default settings'}")
    for name in names:
        faulty = settings.replace(fault=name)
        found = check_first_batch(task, faulty)
        print(f"{name:18}{judge(task, healthy, train(task, faulty)).text}")
        print(f"{'':18}Batch check: {', '.join(f'{f.code} ({f.severity})' for f in found) or '-'}")


def main() -> None:
    torch.set_num_threads(1)
    task, settings = make_task("numbers"), LabSettings()
    train(task, settings.replace(steps=1))  # torch imports more on its first step
    print("task     model        median  exact match on held-out pairs, by seed")
    if "--more" in sys.argv:
        for name in GENERATORS:
            for arch in ("transformer", "gru")[name == "numbers" :]:
                healthy_runs(make_task(name), settings.replace(arch=arch), range(3))
        return
    lowest, seconds = healthy_runs(task, settings, SEEDS)
    print(f"A bare loop takes {bare_loop(task, settings):.1f} s")
    print(f"The target is {TARGET_MATCH:.0%} with every seed, in {TARGET_SECONDS:.0f} s")
    faults(task, settings, [name for name in FAULTS if name != "none"])
    faults(task, settings.replace(pad_to=32, steps=100), ["pad-in-loss"])
    raise SystemExit(lowest < TARGET_MATCH or seconds > TARGET_SECONDS)


if __name__ == "__main__":
    main()
