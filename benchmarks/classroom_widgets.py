"""Each kind of widget as a browser sees it: its value on the wire, and how a visitor moves it."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from random import Random
from typing import Any

from streamlit.proto.WidgetStates_pb2 import WidgetState

FIELDS = {
    "button": "trigger_value",
    "select_slider": "string_array_value",
    "button_group": "string_array_value",
    "multiselect": "string_array_value",
    "slider": "double_array_value",
    "number_input": "double_value",
    **dict.fromkeys(("checkbox", "expandable", "popover"), "bool_value"),
    **dict.fromkeys(("selectbox", "radio", "tab_container"), "string_value"),
    **dict.fromkeys(("text_input", "text_area"), "string_value"),
}


@dataclass(frozen=True)
class Widget:
    kind: str
    proto: Any
    options: list[str]
    fragment: str

    @property
    def id(self) -> str:
        return str(self.proto.id)

    @property
    def key(self) -> str:
        key = self.id.split("-", 2)[2]
        return self.proto.label if key == "None" else key

    def state(self, value: Any) -> WidgetState:
        field = FIELDS[self.kind]
        given: dict[str, Any] = {field: {"data": value} if "array" in field else value}
        return WidgetState(id=self.id, **given)

    def given(self) -> Any:
        """The value that the server has set, or else the default."""
        kind, proto = self.kind, self.proto
        if kind in ("button", "tab_container"):  # the open tab's label comes in a later message
            return None
        if kind in ("popover", "expandable"):
            return proto.open if kind == "popover" else proto.expanded
        by_label = kind in ("select_slider", "button_group", "multiselect", "selectbox", "radio")
        if proto.set_value:
            several = kind in ("button_group", "multiselect")
            return _read(proto, "raw_values" if several else "raw_value" if by_label else "value")
        default = _read(proto, "default")
        if not by_label or default is None:
            return default
        if isinstance(default, int):
            return self.options[default] if self.options else None
        return [self.options[int(at)] for at in default]

    def another(self, now: WidgetState, random: Random, words: Sequence[str]) -> Any:
        """A value that differs from the present one, if there is one."""
        kind, proto = self.kind, self.proto
        if kind == "button":
            return True
        if FIELDS[kind] == "bool_value":
            return not now.bool_value
        if kind in ("text_input", "text_area"):
            return _typed(now.string_value, random, words)[: proto.max_chars or None]
        if kind == "number_input":
            start = now.double_value if now.HasField("double_value") else random.randint(1, 400)
            value = start + proto.step * random.choice((-1, 1, 1, 2, 8, 24))
            value = max(value, proto.min) if proto.has_min else value
            return min(value, proto.max) if proto.has_max else value
        if kind == "slider":
            steps = round((proto.max - proto.min) / proto.step)
            return sorted(proto.min + proto.step * random.randint(0, steps) for _ in proto.default)
        chosen = [*now.string_array_value.data, now.string_value]
        if kind == "multiselect" or (kind == "button_group" and proto.click_mode):
            flipped = random.choice(self.options)
            return [option for option in self.options if (option in chosen) != (option == flipped)]
        option = random.choice([name for name in self.options if name not in chosen] or chosen)
        return [option] if "array" in FIELDS[kind] else option


def widget_of(kind: str, proto: Any, fragment: str) -> Widget | None:
    """Tabs, expanders and popovers have an id only if the server hears of their changes."""
    if kind not in FIELDS or not proto.id or getattr(proto, "disabled", False):
        return None
    options = [_label(option) for option in getattr(proto, "options", ())]
    return Widget(
        "select_slider" if kind == "slider" and options else kind, proto, options, fragment
    )


def _label(option: Any) -> str:
    return option if isinstance(option, str) else f"{option.content_icon} {option.content}".strip()


def _read(proto: Any, name: str) -> Any:
    unset = proto.DESCRIPTOR.fields_by_name[name].has_presence and not proto.HasField(name)
    return None if unset else getattr(proto, name)


def _typed(text: str, random: Random, words: Sequence[str]) -> str:
    """Words in an order that no cache has seen. In a table of ids, one id changes instead."""
    numbers = list(re.finditer(r"\d+", text))
    if len(numbers) < 8:
        return " ".join(random.choices(words, k=random.randint(2, 12)))
    number = random.choice(numbers)
    return f"{text[: number.start()]}{random.randrange(100)}{text[number.end() :]}"
