// The three tensors of a batch, for a notebook. Hovering over an id names its token.

const TITLE = "The tensors of a batch";

function draw(root, { grids }) {
  root.append(el(".pile", {}, grids.map((grid) => tensor(grid, 20)), legend("src", "trg", "start", "end", "unk", "pad")));
}

const tabulate = ({ grids }) => [CELL_HEADER, ...grids.flatMap(cellRows)];
