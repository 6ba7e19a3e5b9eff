"""One process of a real data-parallel run: `python rank.py FOLDER RANK`."""

import json
import sys
import warnings
from datetime import timedelta
from pathlib import Path

import torch
import torch.distributed as dist

from enc2dec import make_loader, sample_corpus, train_tokenizer

CORPUS = sample_corpus()
TOK = train_tokenizer(CORPUS.src + CORPUS.trg, kind="char")


def start():
    torch.manual_seed(0)
    model = torch.nn.parallel.DistributedDataParallel(torch.nn.Embedding(len(TOK), len(TOK)))
    return model, make_loader(CORPUS, TOK, TOK, max_tokens=1500, order="bucket", distributed=True)


def train(model, loader, checkpoint, first_epoch=0):
    """With a step too many on either rank, `backward` would wait for the other for ever."""
    optimiser, seen = torch.optim.SGD(model.parameters(), lr=1), []
    for epoch in range(first_epoch, 2):
        loader.set_epoch(epoch)
        for batch in loader:
            optimiser.zero_grad()
            torch.nn.functional.cross_entropy(model(batch.trg_in).mT, batch.trg_out).backward()
            optimiser.step()
            seen.append([epoch, batch.indices.tolist()])
            if checkpoint and len(seen) == 5 and dist.get_rank() == 0:
                torch.save({"model": model.state_dict(), "loader": loader.state_dict()}, checkpoint)
    return seen, model.module.weight.tolist()


def main(folder, rank):
    store = (folder / "store").as_uri()
    dist.init_process_group("gloo", store, timedelta(seconds=120), world_size=2, rank=rank)
    whole = train(*start(), folder / "checkpoint.pt")
    model, loader = start()
    saved = torch.load(folder / "checkpoint.pt", weights_only=True)
    model.load_state_dict(saved["model"])
    loader.load_state_dict(saved["loader"])
    resumed = train(model, loader, None, saved["loader"]["epoch"])
    with warnings.catch_warnings(record=True) as caught:
        make_loader(CORPUS, TOK, TOK)
        make_loader(CORPUS, TOK, TOK, distributed=False)
    warned = [str(warning.message) for warning in caught]
    (folder / f"{rank}.json").write_text(json.dumps([whole, resumed, warned]))
    dist.destroy_process_group()


if __name__ == "__main__":
    main(Path(sys.argv[1]), int(sys.argv[2]))
