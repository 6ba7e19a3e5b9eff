"""The pages' own controls, which are no part of the Config, and the values that each can take.

Stored links and lessons use these names and labels, so none may change without a migration.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from typing import Annotated, Any, Literal

from pydantic import Field, StrictBool, StrictInt, TypeAdapter, ValidationError

from enc2dec.config.styles import STYLES

MAX_WHOLE = 2**53 - 1
"""A browser's number field holds nothing larger."""
Whole = Annotated[StrictInt, Field(ge=0, le=MAX_WHOLE)]
Index = Annotated[StrictInt, Field(ge=0, lt=2**31)]

CANDIDATES: dict[str, dict[str, Any]] = {
    **{style: {"style": style} for style in STYLES},
    "sp-bpe": {"kind": "sentencepiece", "model_type": "bpe"},
    "sp-unigram": {"kind": "sentencepiece", "model_type": "unigram"},
    "word": {"kind": "word"},
    "char": {"kind": "char"},
}
"""The tokenizers that Tokens can compare, and the settings that train each."""
LAB_STOPS: dict[str, tuple[float, ...]] = {
    "keep": (0.1, 0.25, 0.5, 0.75, 0.9, 1.0),
    "steps": (50, 100, 200, 400, 800, 1600),
    "batch_size": (4, 8, 16, 32, 64),
    "learning_rate": (0.0005, 0.001, 0.002, 0.005, 0.01, 0.03, 0.1),
}
"""What the Lab's pickers offer, where the library takes any number."""
CHECK_NUMBERS = (
    "padding_index",
    "bos_index",
    "eos_index",
    "unk_index",
    "ignore_index",
    "vocab_size",
)
"""What Batch check can be told about a batch."""


@dataclass(frozen=True)
class Control:
    kind: Callable[[], Any]
    """Its type. Some take an import to work out, so it is asked for only when needed."""
    default: Any = None
    """What a scene that does not name it puts it back to. With None, it is left as it is."""


def _choice(*labels: str) -> Control:
    return Control(lambda: Literal[labels], labels[0])


def _typed(most: int, default: str | None = None) -> Control:
    return Control(lambda: Annotated[str, Field(max_length=most)], default)


def _candidates() -> Any:
    return list[Literal[tuple(CANDIDATES)]]  # type: ignore[misc]


def _rules() -> Any:
    from enc2dec.audit import CLEANING

    return list[Literal[tuple(CLEANING)]]  # type: ignore[misc]


def _examples() -> Any:
    from enc2dec.checks.examples import EXAMPLES

    return Literal[tuple(EXAMPLES)]


def _check_options() -> Any:
    from enc2dec.checks.options import ConventionName

    number = Annotated[StrictInt, Field(ge=-MAX_WHOLE, le=MAX_WHOLE)]
    kinds = {**dict.fromkeys(CHECK_NUMBERS, number), "convention": ConventionName}
    return _table({**kinds, "batch_first": Literal[False]})


def _lab_settings() -> Any:
    from enc2dec.lab.settings import LabSettings

    fields = LabSettings.model_fields
    return _table(
        {
            **{name: fields[name].annotation for name in ("fault", "arch", "d_model", "pad_to")},
            **{name: Literal[stops] for name, stops in LAB_STOPS.items()},
            "seed": Whole,
        }
    )


def _table(kinds: dict[str, Any]) -> Any:
    from pydantic import ConfigDict, with_config
    from typing_extensions import TypedDict  # pydantic cannot read Python 3.11's own

    make: Any = TypedDict
    return with_config(ConfigDict(extra="forbid"))(make("Table", kinds, total=False))


CONTROLS = {
    "side": _choice("src", "trg"),
    "tokens_tab": _choice("Your tokenizer", "Side by side", "On the corpus"),
    "tokens_text": _typed(2000),
    "candidates": Control(_candidates),
    "vocabulary_tab": _choice("Coverage", "Choose a size", "Shared or separate"),
    "merges_tab": _choice("Step by step", "Inside the trainer"),
    "merges_source": _choice("Corpus", "Textbook", "Your text"),
    "merges_training": _typed(600),
    "merges_text": _typed(300),
    "merges_start": Control(lambda: Index, 0),
    "trainer_text": _typed(300),
    "shifting_tab": _choice("Pairs", "Blocks"),
    "blocks_epoch": Control(lambda: Index, 0),
    "blocks_window": Control(lambda: Index, 0),
    "blocks_prompt": _typed(500),
    "batch_number": Control(lambda: Index, 0),
    "memory_tab": _choice(
        "Truncation", "Every batch", "Both limits", "By length", "Ledger", "Plan"
    ),
    "plan_by": Control(lambda: Literal["tokens", "memory"]),
    "plan_keep": Control(lambda: StrictBool, True),
    "plan_limits": _typed(100, ""),  # those that "Use this plan" set, which bind no later plan
    "lab_task": Control(lambda: Literal["numbers", "dates", "reversal", "corpus"]),
    "lab_settings": Control(_lab_settings),
    "lab_text": _typed(1000),
    "query": _typed(2000),
    "corpus_page": Control(lambda: Annotated[Index, Field(ge=1)], 1),
    "audit_tab": _choice("Findings", "Translation scores", "Alignment slips", "Clean"),
    "audit_subject": Control(lambda: Literal["example", "corpus"]),
    "audit_rules": Control(_rules),
    "check_example": Control(_examples),
    "check_text": _typed(100_000),
    "check_options": Control(_check_options),
    "check_tokenizers": Control(lambda: StrictBool),
}


def checked(name: str, value: Any) -> Any:
    """The value, if the control can take it. If not, a ValueError says what it should be.

    >>> checked("side", "left")
    Traceback (most recent call last):
    ValueError: it should be 'src' or 'trg'
    """
    try:
        return _adapter(name).validate_python(value)
    except ValidationError as error:
        first = error.errors()[0]
        key = next((part for part in first["loc"] if isinstance(part, str)), None)
        if first["type"] == "extra_forbidden":
            raise ValueError(f"it has no {key!r}") from None
        subject = f"its {key}" if key else "it"
        rule = first["msg"].replace("Input should", f"{subject} should")
        raise ValueError(rule.replace("String should", f"{subject} should")) from None


@cache
def _adapter(name: str) -> TypeAdapter[Any]:
    return TypeAdapter(CONTROLS[name].kind())
