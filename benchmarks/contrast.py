"""The contrast of every text on a page, against the very pixels behind it.

axe gives up on text over a pattern, a gradient or an SVG, which is most of this app's pictures.
"""

from io import BytesIO

import numpy as np
from PIL import Image
from playwright.sync_api import Page

# Each text in sight, through shadow roots too, with its box and the colour that it is painted in.
_TEXTS = """() => {
  const pixel = new OffscreenCanvas(1, 1).getContext("2d", { willReadFrequently: true });
  const found = [];
  const visit = (node, opacity) => {
    if (node.nodeType === Node.TEXT_NODE) return node.data.trim() && measure(node, opacity);
    if (node.nodeType !== Node.ELEMENT_NODE || node.matches(":disabled, [disabled], style")) return;
    opacity *= getComputedStyle(node).opacity;
    if (opacity) for (const child of (node.shadowRoot ?? node).childNodes) visit(child, opacity);
  };
  const measure = (text, opacity) => {
    const [node, range] = [text.parentElement, new Range()];
    range.selectNode(text);
    const [box] = range.getClientRects();
    if (!box || box.width < 2 || box.height < 4) return;
    const style = getComputedStyle(node);
    const top = node.getRootNode().elementFromPoint(box.x + box.width / 2, box.y + box.height / 2);
    const drawn = node instanceof SVGElement;
    if (!top || !(drawn ? top.closest(".stPlotlyChart") : node.contains(top))) return;
    pixel.clearRect(0, 0, 1, 1);
    pixel.fillStyle = drawn ? style.fill : style.color;
    pixel.fillRect(0, 0, 1, 1);
    const [red, green, blue, alpha] = pixel.getImageData(0, 0, 1, 1).data;
    const size = parseFloat(style.fontSize);
    const large = size >= 24 || (size >= 18.66 && style.fontWeight >= 700);
    const icon = style.fontFamily.includes("Material Symbols");
    found.push({
      name: `${text.data.slice(0, 30)} in ${node.closest("[class]").getAttribute("class")}`,
      box: [box.left, box.top + box.height / 4, box.right, box.bottom - box.height / 4],
      colour: [red, green, blue],
      alpha: (alpha / 255) * opacity * (drawn ? style.fillOpacity : 1),
      least: large || icon ? 3 : 4.5,
    });
  };
  visit(document.body, 1);
  return found;
}"""
_NO_TEXT = """
* { -webkit-text-fill-color: transparent !important; transition: none !important; }
svg text:is(#any, *) { visibility: hidden; }
"""


def faint_texts(page: Page) -> tuple[int, list[str]]:
    """How many texts are in the viewport, and those among them that fall short of WCAG AA."""
    texts = page.evaluate(_TEXTS)
    blank = Image.open(BytesIO(page.screenshot(style=_NO_TEXT))).convert("RGB")
    pixels, faint = np.asarray(blank, float), []
    for text in texts:
        left, top, right, bottom = (max(0, round(edge)) for edge in text["box"])
        behind = pixels[top:bottom, left:right].reshape(-1, 3)
        ink = text["alpha"] * np.array(text["colour"]) + (1 - text["alpha"]) * behind
        # The worst quarter counts: so a stripe does, and a thin line that crosses the box does not.
        if (found := np.percentile(contrast(ink, behind), 25)) < text["least"]:
            faint.append(f"contrast {found:.2f}: {text['name']}")
    return len(texts), faint


def contrast(one: np.ndarray, other: np.ndarray) -> np.ndarray:
    """WCAG's ratio, between colours whose last axis is red, green and blue from 0 to 255."""
    shares = np.stack([one, other]) / 255
    linear = np.where(shares <= 0.04045, shares / 12.92, ((shares + 0.055) / 1.055) ** 2.4)
    light = linear @ np.array([0.2126, 0.7152, 0.0722]) + 0.05
    return np.asarray(light.max(axis=0) / light.min(axis=0))
