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


def test_under_a_tiny_token_budget_the_update_is_blamed_and_not_the_budget():
    app = start()
    app.session_state.visitor.change(batching={"batch_size": None, "max_tokens": 64})
    app.session_state.open_worst_batch = True
    finish_work(go_to(app, "memory"))
    memory = app.session_state.visitor.pipe.memory()
    assert memory[memory.worst].peak_moment == "update"
    assert "the optimiser's update sets the peak" in text_of(app)
    assert f"The worst batch is number {memory.worst:,}" in text_of(app)
