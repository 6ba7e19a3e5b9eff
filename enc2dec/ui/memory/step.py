"""A real training step, as a job. It is apart so that its process need not load Streamlit."""

from enc2dec import memory
from enc2dec.memory import MemoryFigure, ModelSpec
from enc2dec.progress import Progress


def run_step(
    spec: ModelSpec, rows: int, src_len: int, trg_len: int, device: str, progress: Progress
) -> MemoryFigure:
    progress("Building the model and running a step", 0)
    return memory.measure_memory(spec, rows, src_len, trg_len, device)
