// The four orders on one scale: a column for each batch, with its padding hatched above its tokens.

const TITLE = "Padding in each order";

function draw(root, { orders, chosen }, emit) {
  const tallest = Math.max(...orders.flatMap((order) => order.cells));
  const card = (order) => {
    const columns = order.cells.map((cells, at) =>
      el(".cell.pad", { style: `height: ${(100 * cells) / tallest}%` },
        el(".real", { style: `height: ${(100 * order.real[at]) / cells}%` })),
    );
    return el("button.card", { "aria-pressed": order.name === chosen, onclick: () => emit(order.name) },
      el(".head", {}, el("b", {}, order.name), el("span", {}, el("strong", {}, order.padding), " padding")),
      el(".muted", {}, order.about),
      el(".epoch", { "data-tip": "The epoch's batches, first to last" }, columns),
      el(".muted", {}, order.detail));
  };
  root.append(el(".orders", {}, orders.map(card)));
}

// In a long epoch, a bar is the mean of a few neighbouring batches.
const tabulate = ({ orders }) => [
  ["order", "bar", "cells in a batch", "of which real", "padding in the epoch"],
  ...orders.flatMap((order) => order.cells.map((cells, at) => [order.name, at, cells, order.real[at], unformatted(order.padding)])),
];
