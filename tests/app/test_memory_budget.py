"""Under a memory budget a limit saves next to nothing, and the page must not say otherwise."""

import json

from benchmarks.session import finish_work, go_to, start
from tests.app.test_pages import memory_tab, text_of, views_of


def test_no_limit_is_offered_and_the_map_is_flat():
    app = start()
    app.session_state.visitor.change(batching={"batch_size": None, "max_memory": "2GiB"})
    finish_work(go_to(app, "memory"))
    assert "the budget refills each batch" in text_of(app)
    assert not [button for button in app.button if "Try limits" in button.label]
    cells = json.loads(views_of(memory_tab(app, "Both limits"))[0])["cells"]
    assert max(cell["heat"] for row in cells for cell in row) < 0.2
