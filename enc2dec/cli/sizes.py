"""enc2dec sizes: what each vocabulary size does to a corpus, and which to start from."""

from dataclasses import asdict

from enc2dec.analysis.curve import APPROXIMATE
from enc2dec.analysis.sizes import Sweep, sweep_sizes
from enc2dec.cli import output
from enc2dec.cli.options import Json, with_config
from enc2dec.config import Config, CorpusSettings, TokenizerSettings
from enc2dec.errors import Note
from enc2dec.pipeline import Pipeline
from enc2dec.text import counted, percent, visible

ROUND_SIZES = [500 * 2**doublings for doublings in range(12)]


@with_config(CorpusSettings, TokenizerSettings, skip=("kind", "src_file", "trg_file"))
def command(config: Config, as_json: Json = False) -> None:
    """Compare BPE vocabulary sizes from one training run, and suggest one."""
    with output.progress_on_stderr() as progress:
        corpus = Pipeline(config, progress=progress).corpus
        sweep = sweep_sizes(corpus, config, progress)
    best, asked = sweep.suggestion, config.tokenizer.vocab_size
    points = [sweep.at(size) for size in _listed(sweep, asked)]
    notes = [*corpus.notes, *[Note(APPROXIMATE, "approximate")] * (not sweep.exact)]
    if as_json:
        record = {"corpus": corpus.name, "pairs": len(corpus), "shared": sweep.shared}
        record |= {"suggestion": asdict(best), "sizes": list(map(asdict, points))}
        return output.print_json({**record, "notes": output.note_records(notes)})

    tables = "one vocabulary for both sides" if sweep.shared else "a vocabulary for each side"
    print(f"{visible(corpus.name)}: {counted(len(corpus), 'pair')}, with {tables}\n")
    marks = {asked: " (yours)", best.size: " (suggested)"}
    rows = [
        (
            f"{at.size:,}{marks.get(at.size, '')}",
            *(f"{at.src_length:.1f}", f"{at.trg_length:.1f}"),
            *(percent(at.src_rare), percent(at.trg_rare), at.parameters),
        )
        for at in points
    ]
    sides = [f"{side} {what}" for what in ("length", "rare") for side in ("source", "target")]
    output.print_table(["size", *sides, "parameters"], rows)
    print(
        f"\nLength is tokens in the mean line. Rare is the share of the learnt tokens in use that "
        f"occur under {best.bar} times. Parameters are the embeddings, at d_model {sweep.d_model}."
        f"\n\nStart from --vocab-size {best.size}{' --shared' * sweep.shared}. {best.reason}"
    )
    output.print_notes(notes)


def _listed(sweep: Sweep, asked: int | None) -> list[int]:
    """Both ends, the round sizes between them, the suggested size and the one that was given."""
    least, most = int(sweep.sizes[0]), int(sweep.sizes[-1])
    between = [size for size in ROUND_SIZES if least < size < most]
    return sorted({least, most, sweep.suggestion.size, *between, *filter(None, [asked])})
