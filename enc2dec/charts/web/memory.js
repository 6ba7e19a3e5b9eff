// The memory of training steps, part by part.

function draw(root, data) {
  root.append(...memoryBars(data));
}
