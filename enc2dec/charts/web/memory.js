// The memory of training steps, part by part.

const TITLE = "Memory, part by part";

function draw(root, data) {
  root.append(...memoryBars(data));
}

const tabulate = ({ bars }) => [["bar", "part", "bytes"], ...bars.flatMap((bar) => bar.parts.map((part) => [bar.title, part.name, part.bytes]))];
