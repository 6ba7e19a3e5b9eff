"""The memory estimate beside the profiler's peak for a real training step on the CPU."""

from benchmarks.real_step import measure
from enc2dec import ModelSpec, predict_memory
from enc2dec.memory import PRESETS

SHAPES = ((4, 16, 16), (16, 30, 30), (64, 20, 25), (4, 128, 128))


def main() -> None:
    print("model  vocabulary  rows x src x trg  measured MB  error")
    for name, size in (("tiny", 800), ("small", 8000), ("base", 32000)):
        spec = ModelSpec(**dict(PRESETS[name]), src_vocab_size=size, trg_vocab_size=size)
        for shape in SHAPES:
            real = measure(spec, *shape)
            error = predict_memory(spec, *shape).peak_bytes / real - 1
            drawn = " x ".join(map(str, shape))
            print(f"{name:7}{size:10,}{drawn:>18}{real / 1e6:13,.0f}{error:+7.1%}")


if __name__ == "__main__":
    main()
