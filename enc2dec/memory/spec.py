"""The model whose memory is asked about."""

from pydantic import Field

from enc2dec.config import ModelSettings
from enc2dec.config.base import Count


def _transformer(d_model: int, heads: int, layers: int) -> ModelSettings:
    return ModelSettings(
        arch="transformer",
        d_model=d_model,
        heads=heads,
        encoder_layers=layers,
        decoder_layers=layers,
        d_ff=4 * d_model,
    )


def _gru(d_model: int, layers: int) -> ModelSettings:
    return ModelSettings(
        arch="gru", d_model=d_model, heads=1, encoder_layers=layers, decoder_layers=layers
    )


PRESETS = {
    "tiny": _transformer(128, heads=4, layers=2),
    "small": _transformer(256, heads=4, layers=3),
    "base": _transformer(512, heads=8, layers=6),
    "big": _transformer(1024, heads=16, layers=6),
    "gru-tiny": _gru(128, layers=1),
    "gru-small": _gru(256, layers=2),
    "gru-base": _gru(512, layers=2),
    "gru-big": _gru(1024, layers=4),
}
PRESET_SIZES = {name: preset.model_dump(exclude_unset=True) for name, preset in PRESETS.items()}
"""A preset sets sizes only, so choosing one keeps the precision and the rest."""


def preset_of(model: ModelSettings) -> str | None:
    """
    >>> preset_of(ModelSettings(precision="bf16")), preset_of(ModelSettings(d_ff=64))
    ('base', None)
    """
    alike = (name for name, sizes in PRESET_SIZES.items() if sizes.items() <= dict(model).items())
    return next(alike, None)


class ModelSpec(ModelSettings):
    """One of the two built-in models, with its vocabulary sizes and the way it is trained."""

    src_vocab_size: Count = Field(default=32000)
    trg_vocab_size: Count = Field(default=32000)

    @property
    def parameter_count(self) -> int:
        """
        >>> ModelSpec().parameter_count, ModelSpec(tied_embeddings=True).parameter_count
        (93324544, 76940544)
        """
        d = self.d_model
        attention, norm = 4 * d * (d + 1), 2 * d
        if self.arch == "gru":
            cells = (self.encoder_layers + self.decoder_layers) * 6 * d * (d + 1)
            body = cells + attention + d * (2 * d + 1)
        else:
            feed_forward = 2 * d * self.d_ff + self.d_ff + d
            body = self.encoder_layers * (attention + feed_forward + 2 * norm) + norm
            body += self.decoder_layers * (2 * attention + feed_forward + 3 * norm) + norm
        embeddings = (self.src_vocab_size + self.trg_vocab_size) * d
        return embeddings + body + self.trg_vocab_size * (1 if self.tied_embeddings else d + 1)
