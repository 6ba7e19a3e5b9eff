"""The model whose memory is asked about."""

from pydantic import Field

from enc2dec.config import ModelSettings
from enc2dec.config.base import Count

PRESETS = {
    "tiny": ModelSettings(d_model=128, heads=4, encoder_layers=2, decoder_layers=2, d_ff=512),
    "small": ModelSettings(d_model=256, heads=4, encoder_layers=3, decoder_layers=3, d_ff=1024),
    "base": ModelSettings(),
    "big": ModelSettings(d_model=1024, heads=16, d_ff=4096),
}


class ModelSpec(ModelSettings):
    """An `nn.Transformer` with untied embeddings and output layer, trained in fp32 with Adam."""

    src_vocab_size: Count = Field(default=32000)
    trg_vocab_size: Count = Field(default=32000)

    @property
    def parameter_count(self) -> int:
        d = self.d_model
        attention, norm = 4 * d * (d + 1), 2 * d
        feed_forward = 2 * d * self.d_ff + self.d_ff + d
        encoder = self.encoder_layers * (attention + feed_forward + 2 * norm) + norm
        decoder = self.decoder_layers * (2 * attention + feed_forward + 3 * norm) + norm
        embeddings = (self.src_vocab_size + self.trg_vocab_size) * d
        return embeddings + encoder + decoder + self.trg_vocab_size * (d + 1)
