"""The lines of Python that give the Lab page's numbers."""

from enc2dec.lab.settings import LabSettings
from enc2dec.ui.lab.bench import OWN


def lab_code(task: str, settings: LabSettings, trained: bool, text: str | None) -> list[str]:
    """Training takes a while, so its lines are comments until the page has done it too."""
    maker = "corpus_task" if task == OWN else "make_task"
    given = "pipe.corpus, pipe.src_tok, pipe.trg_tok" if task == OWN else repr(task)
    changed = settings.model_dump(exclude_defaults=True).items()
    training = [
        "import torch",
        "from enc2dec.lab import decode, train",
        "torch.set_num_threads(1)  # as on the page: more threads round differently",
        f"for fault in {list(dict.fromkeys(['none', settings.fault]))}:",
        "    run = train(task, settings.with_fault(fault))",
        "    print(fault, f'{run.loss:.3f} {run.exact_match:.1%}')",
        *[f"    print(decode(task, run, {text!r}, config.sampling).text)"] * (text is not None),
    ]
    return [
        f"from enc2dec.lab import LabSettings, check_first_batch, {maker}",
        "",
        f"task = {maker}({given})",
        f"settings = LabSettings({', '.join(f'{name}={value!r}' for name, value in changed)})",
        "findings = check_first_batch(task, settings)",
        "print(len(findings), [found.message for found in findings])",
        "",
        *(training if trained else ["# To train:", *(f"# {line}" for line in training)]),
    ]
