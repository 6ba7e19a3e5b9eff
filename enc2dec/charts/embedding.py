"""Views as a piece of HTML that needs nothing else, to lie in a page that is not ours."""

import json
from html import escape

from enc2dec.charts.view import View, script, stylesheet
from enc2dec.text import visible

# JupyterLab's colours, or else VS Code's, so that a view follows the notebook's theme.
_THEME = (
    "--st-text-color:var(--jp-content-font-color1,var(--vscode-editor-foreground,CanvasText));"
    "--st-background-color:var(--jp-layout-color0,var(--vscode-editor-background,Canvas));"
)
# A shadow root keeps the page's styles out and ours in, and hides the plain text that it replaces.
_MOUNT = """
for (const host of document.querySelectorAll(`[data-enc2dec="${NAME}"]`)) {
  if (host.shadowRoot) continue;
  const parentElement = host.attachShadow({ mode: "open" });
  parentElement.append(el("style", {}, STYLE));
  mount({ parentElement, data: new TextEncoder().encode(host.dataset.view), setTriggerValue() {} });
}
"""


def embed(view: View, plain: str = "") -> str:
    """`plain` is what remains where scripts do not run, as in a notebook that is not trusted."""
    data = escape(json.dumps({**view.data, "saved": True}, ensure_ascii=False))
    constants = (
        f"const NAME = {json.dumps(view.name)}, STYLE = {json.dumps(stylesheet(view.name))};"
    )
    lines = "\n".join(map(visible, plain.split("\n")))
    return (
        f'<div data-enc2dec="{view.name}" data-view="{data}" style="{_THEME}">'
        f"<pre>{escape(lines)}</pre></div>"
        f'<script type="module">{script(view.name)}\n{constants}{_MOUNT}</script>'
    )


def sentence(text: str) -> str:
    """These classes keep MathJax from reading "$3 or $4" as a formula."""
    return f'<p class="tex2jax_ignore mathjax_ignore">{escape(visible(text))}</p>'
