"""The tab's jobs. Their process imports this, so it imports no Streamlit."""

from dataclasses import replace

from enc2dec.batching.blocks import Blocks
from enc2dec.batching.blocks.text import Text, read_text
from enc2dec.corpus.upload import Upload
from enc2dec.lab.writing import LanguageModel
from enc2dec.progress import Progress


def read_start(upload: Upload, encoding: str | None, characters: int, progress: Progress) -> Text:
    progress("Reading", 0)
    text = read_text(upload, encoding)
    return replace(text, content=text.content[:characters])


def train(blocks: Blocks, progress: Progress) -> LanguageModel:
    from enc2dec.lab.language_model import train_language_model  # torch loads only in the job

    return train_language_model(blocks, progress)
