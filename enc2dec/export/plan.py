"""A plan as a folder that trains anywhere: its settings, its tokenizers and two scripts."""

import io
import zipfile
from collections.abc import Iterable
from functools import partial
from importlib.resources import files
from pathlib import Path
from textwrap import fill, indent

from enc2dec.batching.tokenised import Tokenised
from enc2dec.config import BlockSettings, Config, CorpusSettings, TokenizerSettings
from enc2dec.config.document import seen_from
from enc2dec.corpus import Corpus
from enc2dec.corpus.opening import open_corpus
from enc2dec.errors import Enc2DecError
from enc2dec.export.spellings import encoded, json_pair
from enc2dec.export.toolkits import CAVEAT, toolkit_limits
from enc2dec.files import StrPath, as_path, protect_inputs, read_bytes, write_files
from enc2dec.packs import Pack
from enc2dec.pipeline import Pipeline
from enc2dec.planning import TrainingPlan
from enc2dec.scale.lengths import Measured
from enc2dec.text import quoted

SCRIPTS = ("train.py", "train_transformers.py")
OWN_SCRIPT = "train_own.py"
"""In place of those, which would train another model than the one that was planned for."""
PAIRS = "pairs.jsonl"


def export_plan(
    plan: TrainingPlan, folder: StrPath, *, protect: Iterable[StrPath] = ()
) -> list[Path]:
    """Write all of the folder's files or none, and return them. No input is ever overwritten."""
    if not isinstance(plan, TrainingPlan):
        raise Enc2DecError(f"{quoted(plan)} is not a plan", "Make one with plan_training.")
    folder, config, origin = as_path(folder), plan.asked.config, plan.asked.origin
    described = None
    if (settings := _leading_to(origin, config.corpus)) is not None:
        described = Config(corpus=settings).with_paths(partial(seen_from, folder.resolve())).corpus
    texts = {folder / name: text for name, text in _plan_files(plan, described).items()}
    protect_inputs([*config.files, *origin.paths, *protect], texts)
    for path, text in texts.items():
        # An earlier plan may be replaced, but not what may be someone's own code or data.
        precious = path.name in (*SCRIPTS, OWN_SCRIPT, PAIRS) and path.is_file()
        if precious and read_bytes(path, 2**32) != encoded(text):
            cause = "a different file of this name is already there, so nothing was written"
            raise Enc2DecError(cause, "Move it, or choose another folder.", path)
    write_files(dict(texts.items()))
    return list(texts)


def plan_archive(plan: TrainingPlan) -> bytes:
    """The same as a zip for another machine: it holds the pairs, in place of a path to them."""
    settings, origin = plan.asked.config.corpus, plan.asked.origin
    described = None
    if isinstance(origin, Pack):  # which is too large for a zip, and is copied beside its files
        described = CorpusSettings(paths=(origin.path.resolve().name,))
    elif not settings.paths:
        described = _leading_to(origin, settings)
    archive = io.BytesIO()
    with zipfile.ZipFile(archive, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as zipped:
        for name, text in _plan_files(plan, described).items():
            zipped.writestr(name, encoded(text))
    return archive.getvalue()


def script(name: str) -> str:
    return (files(__package__) / "scripts" / name).read_text(encoding="utf-8")


def _plan_files(plan: TrainingPlan, corpus: CorpusSettings | None) -> dict[str, str]:
    """With no settings that lead to the corpus, its pairs are written out too."""
    pipe = plan.asked
    src, trg = pipe.src_tok.to_json(), pipe.trg_tok.to_json()
    texts = {"src.tokenizer.json": src, "trg.tokenizer.json": trg}
    saved = TokenizerSettings(src_file="src.tokenizer.json", trg_file="trg.tokenizer.json")
    if corpus is None:
        corpus = CorpusSettings(paths=(PAIRS,), src="src", trg="trg")
        lines = (line for part in _parts(pipe) for line in map(json_pair, part.src, part.trg))
        texts[PAIRS] = "\n".join([*lines, ""])
    # [blocks] is no part of a plan, and may name files and code that the folder lacks.
    config = plan.config.replace(corpus=corpus, tokenizer=saved, blocks=BlockSettings())
    return {
        "enc2dec.toml": config.to_toml(),
        **texts,
        **{name: script(name) for name in ([OWN_SCRIPT] if plan.own_model else SCRIPTS)},
        "plan.txt": _account(plan, PAIRS in texts),
    }


def _leading_to(origin: Corpus | Tokenised, settings: CorpusSettings) -> CorpusSettings | None:
    """None for pairs made in memory, uploaded or piped in, or a file that has since changed."""
    if isinstance(origin, Pack):
        return origin.config.corpus
    files = origin.paths if isinstance(origin, Tokenised) and settings.paths else settings.paths
    if not all(Path(path).expanduser().is_file() for path in files):
        return None
    if isinstance(origin, Tokenised):  # it has only just been read, and may be too large to hold
        return settings
    try:
        return settings if open_corpus(settings).digest == origin.digest else None
    except Enc2DecError:
        return None


def _parts(pipe: Pipeline) -> Iterable[Corpus]:
    if isinstance(pipe.origin, Measured):
        return (shard.read() for shard in pipe.origin.big.shards)
    return [pipe.corpus]


def _account(plan: TrainingPlan, copied: bool) -> str:
    paragraphs = [plan.summary, *plan.reasons]
    if copied:
        paragraphs.append(
            f"{PAIRS} is a copy of the corpus, with the same rows. Line numbers above are the "
            "original's."
        )
    run = "train.py"
    if plan.own_model:
        run = f"{OWN_SCRIPT} MODULE:ATTRIBUTE"
        paragraphs.append("The plan is for your own model, not for the [model] in enc2dec.toml.")
    paragraphs += [f"To train: python {run} --steps 100", f"In other toolkits. {CAVEAT}"]
    blocks = [f"{t.name}. {t.counts}\n{indent(t.settings, '    ')}" for t in toolkit_limits(plan)]
    return "\n\n".join([*(fill(text, 100) for text in paragraphs), *blocks]) + "\n"
