// Finding and making elements on Streamlit's page.

const all = (selector) => [...document.querySelectorAll(selector)];
const viewIn = (box) => box.querySelector('[data-testid="stBidiComponentIsolated"]')?.shadowRoot?.querySelector(".view");

const make = (tag, properties, ...children) => {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children);
  return node;
};
