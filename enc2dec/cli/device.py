"""The --device option of the commands that count, train or encode."""

from typing import Annotated

import typer

from enc2dec.config import TokenizerSettings

DeviceOption = Annotated[
    str | None,
    typer.Option(help=f"{TokenizerSettings.model_fields['device'].description} Default: cpu."),
]
