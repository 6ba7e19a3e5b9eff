"""Public models' tokenizers, downloaded once by the Hugging Face client."""

from functools import cache
from pathlib import Path

from huggingface_hub import hf_hub_download

from enc2dec import load_tokenizer
from tests.conftest import unavailable

T5, BART, GPT2, BERT, XLMR = MODELS = (
    "google-t5/t5-small",
    "facebook/bart-large-cnn",
    "openai-community/gpt2",
    "google-bert/bert-base-uncased",
    "FacebookAI/xlm-roberta-base",
)
TEXTS = [
    "It's 5\xa0kg, isn't it?",
    "  two  spaces\tand a tab ",
    "नमस्ते cafe\u0301 m² … ﬁne",
    "İstanbul 🦉 中文 Ж",
    "up▁down x@@ y ## #go",
]


@cache
def _download(name, file):
    try:
        return Path(hf_hub_download(name, file))
    except OSError:
        return None


def model_file(name, file):
    return _download(name, file) or unavailable(f"{file} of {name} cannot be downloaded")


@cache
def model(name):
    model_file(name, "tokenizer.json")
    return load_tokenizer(name)
