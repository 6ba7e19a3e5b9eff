"""Workers, pinned memory and gathering on a device: the same batches, however they are made."""

import pytest
import torch
from torch.utils._python_dispatch import TorchDispatchMode
from torch.utils._pytree import tree_leaves
from torch.utils.data import DataLoader

from enc2dec import Corpus, Enc2DecError, make_loader, train_tokenizer
from enc2dec.batching import loader as loader_module
from enc2dec.batching.collate import FIELDS

TOK = train_tokenizer(["abcd"], kind="char")
CORPUS = Corpus.from_pairs([("ab" * (1 + n * 7 % 11), "cd" * (1 + n % 5)) for n in range(40)])
LAYOUTS = [{}, {"left_pad": "both", "time_major": True, "src_end": True, "pad_to_multiple_of": 4}]
needs_cuda = pytest.mark.skipif(not torch.cuda.is_available(), reason="there is no CUDA device")
pytestmark = pytest.mark.filterwarnings("ignore:.*(worker processes|multi-threaded)")


def loader_of(**options):
    return make_loader(CORPUS, TOK, TOK, max_tokens=70, **options)


def lists(batches):
    return [
        [batch.layout, *(getattr(batch, name).tolist() for name in FIELDS)] for batch in batches
    ]


def one_pass(loader):
    """Its batches. All through it, `len` and `plan` must be this pass's."""
    promised, batches = len(loader), []
    for number, batch in enumerate(loader):
        assert len(loader) == promised
        assert loader.plan.batches[number].tolist() == batch.indices.tolist()
        batches.append(batch)
    assert len(batches) == promised
    return lists(batches)


@pytest.fixture
def meta(monkeypatch):
    """Stands in for a GPU. Its tensors hold no values, so asking for one raises."""
    monkeypatch.setattr(loader_module, "find_device", lambda name: torch.device("meta"))


@pytest.mark.parametrize(
    "options",
    [
        {"resident": True},
        {"num_workers": 2, "multiprocessing_context": "fork"},
        {"num_workers": 2, "multiprocessing_context": "fork", "persistent_workers": True},
        {"num_workers": 1, "multiprocessing_context": "spawn", "persistent_workers": True},
    ],
    ids=["resident", "fork", "fork-persistent", "spawn-persistent"],
)
def test_epochs_and_lengths_stay_right(options):
    plain, other = loader_of(**LAYOUTS[1]), loader_of(**LAYOUTS[1], **options)
    epochs = [one_pass(plain) for _ in range(4)]
    assert len({len(epoch) for epoch in epochs}) > 1
    assert [one_pass(other), one_pass(other)] == epochs[:2]
    for _ in other:  # a pass that is left early still counts
        break
    assert one_pass(other) == epochs[3]
    other.set_epoch(1)
    assert one_pass(other) == epochs[1]


def test_its_parts_make_a_plain_dataloader():
    ours, twin = loader_of(), loader_of()
    theirs = DataLoader(twin.dataset, batch_sampler=twin.batch_sampler, collate_fn=twin.collate_fn)
    assert [lists(theirs), lists(theirs)] == [lists(ours), lists(ours)]


class Operations(TorchDispatchMode):
    def __init__(self):
        super().__init__()
        self.count, self.devices = 0, set()

    def __torch_dispatch__(self, func, types, args=(), kwargs=None):
        result = func(*args, **(kwargs or {}))
        tensors = [t for t in tree_leaves((args, kwargs, result)) if isinstance(t, torch.Tensor)]
        self.count, self.devices = self.count + 1, self.devices | {t.device.type for t in tensors}
        return result


@pytest.mark.parametrize("layout", LAYOUTS)
def test_after_a_pass_begins_nothing_moves_to_or_from_the_device(meta, layout):
    def traced(loader):
        batches = iter(loader)
        first = next(batches)
        with Operations() as seen:
            rest = list(batches)
            for batch in rest:
                batch.for_torch(), batch.for_transformers()
        return [first, *rest], seen

    loader = loader_of(**layout)
    plan, (batches, seen) = loader.plan, traced(loader)
    assert (loader.resident, seen.devices) == (True, {"meta"})
    assert seen.count > len(batches)
    for number, batch in enumerate(batch.batch_first for batch in batches):
        assert (*batch.src.shape, batch.trg_out.shape[1]) == plan.shape(number)
    assert traced(loader_of(**layout, resident=False))[1].devices == {"meta", "cpu"}


def test_workers_gather_on_the_cpu_and_the_batch_still_arrives_on_the_device(meta):
    loader = loader_of(num_workers=1, multiprocessing_context="fork")
    shapes, batches = loader.plan.src_width.tolist(), list(loader)
    assert [batch.src.shape[1] for batch in batches] == shapes
    assert {tensor.device.type for batch in batches for tensor in vars(batch).values()} == {"meta"}


def test_torch_pins_every_tensor_of_a_batch(monkeypatch):
    """Only an accelerator can pin, so here the last call is recorded and the rest is torch's."""
    pinned, expected = [], lists(loader_of(**LAYOUTS[1]))
    loader = loader_of(**LAYOUTS[1], pin_memory=True)
    monkeypatch.setattr(torch.accelerator, "is_available", lambda: True)
    monkeypatch.setattr(torch.accelerator, "current_accelerator", lambda *_: torch.device("cuda"))
    monkeypatch.setattr(
        torch.Tensor, "pin_memory", lambda t: pinned.append(t.clone()) or pinned[-1]
    )
    batches = list(loader)
    assert lists(batches) == expected
    assert [id(getattr(b, name)) for b in batches for name in FIELDS] == list(map(id, pinned))


def test_auto_is_the_accelerator_if_there_is_one():
    loader, gpu = loader_of(device="auto"), torch.accelerator.is_available()
    assert (loader.resident, next(iter(loader)).src.is_cpu) == (gpu, not gpu)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"workers": 2}, "no option .workers.*num_workers"),
        ({"num_workers": -1}, "num_workers cannot be -1"),
        ({"num_workers": 1, "prefetch_factor": 0}, "prefetch_factor cannot be 0"),
        ({"num_workers": 1, "timeout": "5"}, "timeout cannot be"),
        ({"num_workers": 1, "multiprocessing_context": "spwan"}, "it can be .*spawn"),
        ({"persistent_workers": True}, "persistent_workers needs workers"),
        ({"num_workers": 1, "resident": True}, "workers cannot gather"),
    ],
)
def test_impossible_options(options, message):
    with pytest.raises(Enc2DecError, match=message):
        loader_of(**options)


@needs_cuda
@pytest.mark.parametrize("layout", LAYOUTS)
def test_cuda_gathers_the_same_batches_without_synchronising(layout):
    loader = loader_of(device="cuda", **layout)
    torch.cuda.set_sync_debug_mode("error")
    try:
        batches = list(loader)
    finally:
        torch.cuda.set_sync_debug_mode("default")
    assert batches[0].src.is_cuda
    assert lists(batches) == lists(loader_of(**layout))


@needs_cuda
@pytest.mark.parametrize("context", ["fork", "spawn"])
def test_cuda_with_workers_and_pinned_memory(context):
    options = {"num_workers": 1, "multiprocessing_context": context, "pin_memory": True}
    pinned, moved = list(loader_of(**options)), list(loader_of(**options, device="cuda"))
    assert (pinned[0].src.is_pinned(), moved[0].src.is_cuda) == (True, True)
    assert lists(pinned) == lists(moved) == lists(loader_of())
