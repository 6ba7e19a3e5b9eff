"""One colour for each meaning, on every page. All are mid-tones, to suit light and dark alike."""

ROLES = {
    "src": "#3b82f6",
    "trg": "#f08c1a",
    "start": "#16a34a",
    "end": "#a855f7",
    "unk": "#ef4444",
    "pad": "#8b95a5",
    "cut": "#ec4899",
}

# The parts that never change are grey, and those that grow with the batch are in colour.
PARTS = {
    "weights": "#64748b",
    "gradients": "#8b9bb0",
    "optimiser": "#b4c0cf",
    "workspace": "#d6dde6",
    "activations": "#14b8a6",
    "attention": "#0e7490",
    "logits": "#a3c51c",
}

ACCENT = "#5b5eee"  # white text on it has a contrast of over 4.5


def css_variables() -> str:
    colours = {**ROLES, **PARTS, "accent": ACCENT}
    return "".join(f"--{name}:{colour};" for name, colour in colours.items())
