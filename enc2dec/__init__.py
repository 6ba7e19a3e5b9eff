"""See exactly what an encoder-decoder model is fed, and what that costs.

    text -> tokens -> ids -> <start>/<end> shift -> padded batches -> memory

The names below are the public interface. Importing them loads neither torch nor numba nor nltk.
"""

from enc2dec.analysis.comparison import compare_tokenizers
from enc2dec.analysis.sizes import sweep_sizes
from enc2dec.audit import audit_corpus, clean_corpus
from enc2dec.batching.graykode import get_loader
from enc2dec.config import Config
from enc2dec.corpus import Corpus, fetch_corpus, read_corpus, sample_corpus
from enc2dec.errors import Enc2DecError, Enc2DecWarning
from enc2dec.export import export_tokenizer
from enc2dec.make import make_loader
from enc2dec.memory import ModelSpec, cost_model, predict_memory
from enc2dec.pipeline import Pipeline
from enc2dec.tokenization import Tokenizer, load_tokenizer, train_tokenizer
from enc2dec.tokenization.custom import CustomTokenizer

__version__ = "0.1.0"

__all__ = [
    "Config",
    "Corpus",
    "CustomTokenizer",
    "Enc2DecError",
    "Enc2DecWarning",
    "ModelSpec",
    "Pipeline",
    "Tokenizer",
    "audit_corpus",
    "clean_corpus",
    "compare_tokenizers",
    "cost_model",
    "export_tokenizer",
    "fetch_corpus",
    "get_loader",
    "load_tokenizer",
    "make_loader",
    "predict_memory",
    "read_corpus",
    "sample_corpus",
    "sweep_sizes",
    "train_tokenizer",
]
