// Finding and making elements on Streamlit's page.

const page = document.documentElement;
const all = (selector) => [...document.querySelectorAll(selector)];
const viewIn = (box) => box.querySelector('[data-testid="stBidiComponentIsolated"]')?.shadowRoot?.querySelector(".view");
const views = () => all(".stElementContainer").map(viewIn).filter((view) => view?.checkVisibility());
const isRunning = () => document.querySelector(".stApp").dataset.testScriptState !== "notRunning";

const make = (tag, properties, ...children) => {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children);
  return node;
};
