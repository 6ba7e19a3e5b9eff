// A chart or a view as a PNG. Each becomes an SVG image first, which a canvas can draw.

const MARGIN = 12;
const LONGEST_SIDE = 8192;

async function plotImage(plot) {
  const { offsetWidth: width, offsetHeight: height } = plot.querySelector(".svg-container");
  const address = await Plotly.toImage(plot, { format: "svg", width, height });
  const svg = decodeURIComponent(address.slice(address.indexOf(",") + 1));
  return paint(svg, "", width, height);
}

function viewImage(view) {
  const copy = view.cloneNode(true);
  const copies = copy.querySelectorAll("*");
  // A copy has neither the state of its fields nor the scrolling of its boxes.
  view.querySelectorAll("*").forEach((node, at) => {
    if (node.matches("input")) copies[at].setAttribute("value", node.value);
    if (node.selected) copies[at].setAttribute("selected", "");
    if (!node.scrollLeft && !node.scrollTop) return;
    for (const child of copies[at].children) child.style.translate = `${-node.scrollLeft}px ${-node.scrollTop}px`;
  });
  copy.querySelector(".tip").remove();

  const [{ offsetWidth: width, offsetHeight: height }, style] = [view, getComputedStyle(view)];
  for (const name of ["--st-text-color", "--st-background-color", "--st-font", "--st-code-font", "color-scheme"]) {
    copy.style.setProperty(name, style.getPropertyValue(name));
  }
  copy.style.setProperty("--screen", style.getPropertyValue("--screen") || `${innerHeight}px`);
  const sheets = [...view.getRootNode().querySelectorAll("style")].map((sheet) => sheet.textContent);
  const still = ".view * { animation: none !important; scrollbar-width: none; }";
  // A phone's rules go by the width of the screen, which inside an image is the image's own.
  const size = `width="${Math.max(width, innerWidth)}" height="${height}"`;
  const body = `<foreignObject width="${width}" height="${height}">${new XMLSerializer().serializeToString(copy)}</foreignObject>`;
  return paint(`<svg xmlns="http://www.w3.org/2000/svg" ${size}>${body}</svg>`, sheets.join("") + still, width, height);
}

async function paint(svg, css, width, height) {
  const styled = `<style><![CDATA[${await embeddedFonts()}${css}]]></style></svg>`;
  // XML has no way to write most control characters, and one would spoil the whole image.
  const legal = svg.toWellFormed().replace(/[^\t\n\r\x20-\ufffd]/g, "\ufffd");
  const image = new Image();
  image.src = `data:image/svg+xml,${encodeURIComponent(legal.replace(/<\/svg>$/, () => styled))}`;
  await image.decode();

  const sides = [width + 2 * MARGIN, height + 2 * MARGIN];
  const scale = Math.min(2, LONGEST_SIDE / Math.max(...sides));
  const canvas = new OffscreenCanvas(...sides.map((side) => Math.ceil(side * scale)));
  const context = canvas.getContext("2d");
  context.fillStyle = getComputedStyle(document.querySelector(".stApp")).backgroundColor;
  context.fillRect(0, 0, canvas.width, canvas.height);
  context.scale(scale, scale);
  context.drawImage(image, MARGIN, MARGIN);
  return canvas.convertToBlob({ type: "image/png" });
}

// An image may fetch nothing, and in another font the text would no longer fit its boxes.
async function embeddedFonts() {
  const rules = [...document.styleSheets].flatMap((sheet) => [...sheet.cssRules]);
  const fonts = rules.filter((rule) => rule instanceof CSSFontFaceRule && /Source (Sans|Code)/.test(rule.cssText));
  const embed = async ({ cssText, parentStyleSheet }) => {
    const [, path] = cssText.match(/url\("(.+?)"\)/);
    const file = await (await fetch(new URL(path, parentStyleSheet.href ?? location.href))).blob();
    const reader = new FileReader();
    await new Promise((done) => Object.assign(reader, { onloadend: done }).readAsDataURL(file));
    return cssText.replace(path, () => reader.result);
  };
  return (await Promise.allSettled(fonts.map(embed))).map((font) => font.value ?? "").join("");
}
