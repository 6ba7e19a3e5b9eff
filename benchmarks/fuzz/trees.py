"""Wrong types and extreme values in a JSON or TOML document, which stays well formed."""

from copy import deepcopy
from random import Random
from typing import Any

NUMBERS: list[Any] = [
    *(0, 1, 2, 3, -1, -100, 255, 10**6, 0.5, 1.0, -0.0, 1e-320, 1e308, float("inf"), float("nan")),
    *(2**bits + step for bits in (24, 31, 32, 53, 63, 64) for step in (-1, 0)),
    *(-(2**63), 10**400),
]
TEXTS = [
    *("", " ", "\n", "\0", "\ud800", "\u202e", "🦉", "ß", "İ", "²", "٣", "1", "-1", "a.b", "a b"),
    *("<pad>", "<unk>", "</s>", "</w>", "@@", "▁", "(", "\\", "{0}", "%s", "~nobody-", "x" * 5000),
]
SHAPES: list[Any] = [None, True, False, [], {}, [[]], [{}], [None], [0, "a"], {"a": {"b": []}}]


def mutate_tree(random: Random, tree: Any) -> Any:
    root = [tree]
    holder, key = _place(random, root)
    value, elsewhere = holder[key], _place(random, root)
    match random.randrange(10):
        case 0 if holder is not root:
            del holder[key]
        case 1 if isinstance(holder, dict):
            renamed = random.choice([*TEXTS, key.upper(), str(elsewhere[1])])
            holder[renamed] = holder.pop(key)
        case 2:
            holder[key] = deepcopy(elsewhere[0][elsewhere[1]])
        case 3:
            for _ in range(random.choice([1, 1, 2, 70, 200])):
                holder[key] = [holder[key]] if isinstance(holder, list) else {key: holder[key]}
        case 4 if isinstance(value, list | str):
            holder[key] = random.choice([value * 2, value[::-1], value[:1], value[1:]])
        case 5 | 6 | 7 if isinstance(value, str):
            holder[key] = random.choice(["", value]) + random.choice(TEXTS)
        case 5 | 6 | 7 if isinstance(value, int | float):
            holder[key] = random.choice([*NUMBERS, value + 1, value - 1, not value])
        case _:
            holder[key] = deepcopy(random.choice(random.choice([NUMBERS, TEXTS, SHAPES])))
    return root[0]


def _place(random: Random, root: list[Any]) -> tuple[Any, Any]:
    """A list or dict, and one of its keys. Walking down keeps a long list from taking every hit."""
    holder: Any = root
    key: Any = 0
    while isinstance(inner := holder[key], list | dict) and inner:
        if random.random() < (0.02 if holder is root else 0.2):
            break
        holder, key = (
            inner,
            random.choice(list(inner if isinstance(inner, dict) else range(len(inner)))),
        )
    return holder, key
