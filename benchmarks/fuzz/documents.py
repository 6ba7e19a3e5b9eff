"""What enc2dec stores and opens again: links, settings, lessons, packs, indexes and states."""

import base64
import json
import zlib
from functools import cache
from pathlib import Path
from random import Random
from typing import Any

from benchmarks.fuzz.target import Files, Target, damage_one, files_in
from benchmarks.harness import ROOT
from enc2dec import Config, Corpus, make_block_loader, make_loader, train_tokenizer
from enc2dec.classroom.lessons.shelf import offered, read_lessons
from enc2dec.classroom.link import read_link, shortened, write_link
from enc2dec.corpus.opening import open_corpus
from enc2dec.packs import open_pack

FIXTURES = ROOT / "tests/fixtures"
_LINES = ["the sun is up", "the sea is calm", "the boats go out at dawn", "the nets come in"]
_FULL = Config(
    corpus={"paths": ["a.tsv"], "src": "en", "trg": 2, "encoding": "utf-8", "header": True}
    | {"file_format": "tsv", "separator": "tab", "quoting": False, "skip_rows": 0, "sheet": 1},
    tokenizer={"vocab_size": 400, "min_count": 2, "tie": "shortest", "src_file": "src.json"},
    batching={"max_tokens": 512, "src_max": 9, "max_memory": "2GiB", "pad_to_multiple_of": 8},
    memory={"capacity": "8GiB"},
    blocks={"text_file": "a.txt", "index_file": "a.jsonl"},
)


def _links() -> list[Files]:
    stored = json.loads((FIXTURES / "link-v1.json").read_bytes())
    steps = [step for lesson in offered().lessons.values() for step in lesson.steps[:1]]
    scenes = [step.scene.model_dump(exclude_defaults=True) for step in steps]
    scenes += [stored["scene"]] * 4
    scenes += [{"lesson": {"name": "bpe", "step": 1, "seed": 2, "revealed": True}, "line": 3}]
    scenes += [{"corpus": "dataset", "settings": {"corpus": {"dataset": "ntrex", "trg": "de"}}}]
    scenes += [{"settings": Config().model_dump(include={"model", "memory", "sampling"})}]
    return [{"link": stored["link"].encode()}, *({"scene": json.dumps(s).encode()} for s in scenes)]


def _read_link(folder: Path) -> None:
    """A scene is zipped here, after its damage, so that the link's checksum is right."""
    ((name, data),) = files_in(folder).items()
    link = data if name == "link" else b"1." + base64.urlsafe_b64encode(zlib.compress(data))
    scene, repairs = read_link(link.decode("latin-1"), {("tokenizer", "vocab_size"): 8000})
    "".join([*repairs, scene.config.to_toml()]).encode()
    assert read_link(write_link(shortened(scene)))[0] == shortened(scene)


def _configs() -> list[Files]:
    texts = [_FULL.to_toml().encode(), (FIXTURES / "config-v1.toml").read_bytes()]
    texts += [b'[corpus]\npaths = "a.tsv"\n[batching]\nmax_memory = "1.5 GB"\n']
    return [{"enc2dec.toml": text} for text in texts]


def _read_config(folder: Path) -> None:
    config = Config.load(folder / "enc2dec.toml")
    assert Config.from_toml(config.to_toml()) == config
    hash(config), config.tokenizer.rules
    if all(file.startswith(f"{folder}/") and ".." not in file for file in config.files):
        config.save(folder / "saved.toml")
        if any("a.tsv" in path for path in config.corpus.paths):
            (folder / "a.tsv").write_text("en\tfr\nsun\tsoleil\n")
            open_corpus(config.corpus)


def _lessons() -> list[Files]:
    paths = [FIXTURES / "lesson-v1.toml", *sorted(ROOT.glob("enc2dec/**/built_in/*.toml"))]
    return [{"lesson.toml": path.read_bytes()} for path in paths]


def _read_pack(folder: Path) -> None:
    pack = open_pack(folder)
    pack.verify()
    pack.notes, pack.config, pack.take(range(len(pack)))


def _damage_pack(random: Random, files: Files) -> Files:
    """Mostly its manifest, since a checksum guards every other file."""
    some = files if random.random() < 0.2 else {"pack.json": files["pack.json"]}
    return files | damage_one(random, some)


@cache
def _letters() -> Any:
    return train_tokenizer(["\n".join(_LINES)], kind="char", order="first-seen")


def _read_index(folder: Path) -> None:
    list(make_block_loader(_LINES, _letters(), 6, 2, replay_file=folder / "index.jsonl"))


def _loader() -> Any:
    corpus = Corpus.from_pairs(zip(_LINES, _LINES, strict=True))
    return make_loader(corpus, _letters(), _letters(), batch_size=2)


def _read_state(folder: Path) -> None:
    try:
        state = json.loads((folder / "state.json").read_bytes())
    except (ValueError, RecursionError):  # reading it is the caller's work
        state = None
    loader = _loader()
    loader.load_state_dict(state)
    list(loader)


TARGETS = {
    "link": Target(_links, _read_link),
    "config": Target(_configs, _read_config),
    "lesson": Target(_lessons, read_lessons),
    "pack": Target(lambda: [files_in(FIXTURES / "pack-v1")], _read_pack, _damage_pack),
    "index": Target(
        lambda: [{"index.jsonl": (FIXTURES / "block-index-v1.jsonl").read_bytes()}], _read_index
    ),
    "state": Target(
        lambda: [{"state.json": json.dumps(_loader().state_dict()).encode()}], _read_state
    ),
}
