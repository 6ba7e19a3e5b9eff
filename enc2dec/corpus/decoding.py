from enc2dec.corpus.text.decoding import decode as decode
