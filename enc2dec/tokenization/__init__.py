"""Text to ids and back: one file per kind of tokenizer, behind one interface."""

from enc2dec.tokenization.base import Tokenizer
from enc2dec.tokenization.custom import CustomTokenizer
from enc2dec.tokenization.loading import load_tokenizer
from enc2dec.tokenization.records import Piece
from enc2dec.tokenization.training import train_tokenizer

__all__ = ["CustomTokenizer", "Piece", "Tokenizer", "load_tokenizer", "train_tokenizer"]
