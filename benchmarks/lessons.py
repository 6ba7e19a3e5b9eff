"""What a lesson's card adds to each rerun of its page, in CPU time.

python -m benchmarks.lessons [--reruns 9] [--multi30k]
"""

import argparse
import time
from statistics import median
from unittest.mock import patch

from benchmarks.harness import DATA
from benchmarks.session import finish_work, go_to, start
from enc2dec import read_corpus
from enc2dec.classroom.lessons.shelf import offered
from enc2dec.classroom.scene import BASE, LessonPlace
from enc2dec.ui import lessons
from enc2dec.ui.wishes import Wish

TARGET_MS = 5


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--reruns", type=int, default=9)
    parser.add_argument("--multi30k", action="store_true", help="in place of the built-in sample")
    options = parser.parse_args()
    card, times = lessons.card, list[float]()

    def timed() -> None:
        began = time.thread_time()
        card()
        times.append(1000 * (time.thread_time() - began))

    app = start()
    if options.multi30k:
        corpus = read_corpus(DATA / "multi30k/train.en.gz", DATA / "multi30k/train.de.gz")
        app.session_state["visitor"].wish = Wish(BASE, corpus)
    print(f"{'lesson':10} {'median step':>12} {'worst step':>12}   target {TARGET_MS} ms")
    with patch.object(lessons, "card", timed):
        for name, lesson in offered().lessons.items():
            costs = []
            for number, step in enumerate(lesson.steps):
                app.session_state["lesson"] = LessonPlace(name=name, step=number)
                finish_work(go_to(app, step.scene.page))
                finish_work(app.button("lesson_reset").click().run())
                times.clear()
                for _ in range(options.reruns):
                    app.run()
                costs.append(median(times))
            verdict = "met" if max(costs) <= TARGET_MS else "MISSED"
            print(f"{name:10} {median(costs):9.1f} ms {max(costs):9.1f} ms   {verdict}")


if __name__ == "__main__":
    main()
