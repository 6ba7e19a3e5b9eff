"""The two ways to blocks: from a text and a tokenizer, and from a Config."""

from typing import TYPE_CHECKING

from enc2dec.batching.blocks.stream import encode_stream, learn_text
from enc2dec.batching.blocks.text import Text, TextSource, import_text, read_text
from enc2dec.batching.blocks.windows import Blocks, Part
from enc2dec.config import BlockSettings, Config, TokenizerSettings
from enc2dec.errors import Enc2DecError
from enc2dec.files import StrPath
from enc2dec.progress import Progress, silent
from enc2dec.tokenization import CustomTokenizer, Tokenizer
from enc2dec.tokenization.brought import given_or_named
from enc2dec.tokenization.custom import as_tokenizer

if TYPE_CHECKING:
    from enc2dec.batching.blocks.loader import BlockLoader


def make_block_loader(
    text_path: TextSource,
    tok: Tokenizer | CustomTokenizer,
    block_size: int = 128,
    batch_size: int = 32,
    seed: int = 0,
    *,
    part: Part = "train",
    test_share: float = 0.1,
    encoding: str | None = None,
    index_file: StrPath | None = None,
    replay_file: StrPath | None = None,
) -> "BlockLoader":
    """A DataLoader of (x, y). The settings are those of a Config's [blocks] section.

    In place of a path, it takes lines, or a function that gives the text or its lines.

    >>> from enc2dec.tokenization import train_tokenizer
    >>> tok = train_tokenizer(["abcde"], kind="char")
    >>> x, y = next(iter(make_block_loader(lambda: "abcde", tok, 4, 1, test_share=0)))
    >>> tok.decode(x[0]), tok.decode(y[0])
    ('abcd', 'bcde')
    """
    settings = BlockSettings().replace(
        block_size=block_size,
        batch_size=batch_size,
        seed=seed,
        test_share=test_share,
        encoding=encoding,
        index_file=index_file,
        replay_file=replay_file,
    )
    tokenizer = as_tokenizer(tok)
    return cut_blocks(read_text(text_path, settings.encoding), tokenizer, settings).loader(part)


def open_blocks(
    config: Config,
    source: TextSource | None = None,
    tok: Tokenizer | CustomTokenizer | None = None,
    progress: Progress = silent,
) -> Blocks:
    """`source` and `tok` stand in for what the Config names. The tokenizer is the target's."""
    settings = config.blocks
    if source is None and settings.text_source:
        text = import_text(settings.text_source)
    elif (source := settings.text_file if source is None else source) is not None:
        text = read_text(source, settings.encoding)
    else:
        raise Enc2DecError("no text is named", "Set text_file or text_source in [blocks].")
    brought = given_or_named(tok, config.tokenizer.trg_file)
    chosen = config.tokenizer if brought is None else brought
    return cut_blocks(text, chosen, settings, progress)


def cut_blocks(
    text: Text,
    tok: Tokenizer | TokenizerSettings,
    settings: BlockSettings,
    progress: Progress = silent,
) -> Blocks:
    """The text is split first, so a tokenizer trained here never sees the test part."""
    cut = text.test_start(settings.test_share)
    train, test = text.content[:cut], text.content[cut:]
    if isinstance(tok, TokenizerSettings):
        tok = learn_text(train, tok, progress).tokenizer(tok)
    train_ids = encode_stream(train, tok, 1, progress)
    test_ids = encode_stream(test, tok, train.count("\n") + 1, progress)
    return Blocks(text, tok, train_ids, test_ids, settings)
