"""Reading files in shards, and saying what came out in a form that can be compared."""

from enc2dec.config import CorpusSettings
from enc2dec.corpus import read_corpus
from enc2dec.corpus.shards import ShardedCorpus, open_shards
from enc2dec.errors import Enc2DecError


def write(folder, contents):
    for name, content in contents.items():
        (folder / name).write_bytes(content.encode() if isinstance(content, str) else content)
    return [str(folder / name) for name in contents]


def stream(*paths, rows=2, uneven=False, workers=None, **options):
    settings = CorpusSettings(paths=list(map(str, paths)), **options)
    more = {"workers": workers} if workers else {}
    return open_shards(settings, uneven=uneven, shard_rows=rows, **more)


def pairs_of(big):
    return [(pair.src, pair.trg, pair.line) for shard in big.shards for pair in shard.read()]


def outcome(open_it):
    try:
        big = open_it()
    except Enc2DecError as error:
        return {"error": str(error), "kind": type(error)}
    return {
        "pairs": pairs_of(big),
        "lines": big.lines_of(range(len(big))).tolist(),
        "notes": [(note.code, str(note), note.path, note.lines) for note in big.notes],
        "about": (big.name, big.paths, big.monolingual, big.line_counts, big.characters),
        "fingerprint": big.fingerprint,
    }


def whole(*paths, **options):
    return outcome(lambda: ShardedCorpus.of(read_corpus(*paths, **options)))


def streamed(*paths, **options):
    return outcome(lambda: stream(*paths, **options))
