"""A real training step, as a job. It is apart so that its process need not load Streamlit."""

from enc2dec.errors import Enc2DecError
from enc2dec.memory import MemoryFigure, ModelSpec, check_measurement, measure_memory
from enc2dec.progress import Progress

MOST_SECONDS = 120


def run_step(
    spec: ModelSpec, rows: int, src_len: int, trg_len: int, device: str, progress: Progress
) -> MemoryFigure:
    step = (spec, rows, src_len, trg_len, device)
    check = check_measurement(*step)
    if check.seconds > MOST_SECONDS and not check.refusal:
        cause = f"this step would take about {check.seconds / 60:,.0f} minutes here"
        raise Enc2DecError(cause, "Choose a smaller batch or model, or call measure_memory.")
    progress(f"A warm-up step and a real one, about {check.seconds:.0f} s in all", 0)
    return measure_memory(*step)
