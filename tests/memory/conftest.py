import pytest
import torch


@pytest.fixture(autouse=True)
def one_thread():
    """Predictions count one thread's scratch, and these models are small enough to show more."""
    before = torch.get_num_threads()
    torch.set_num_threads(1)
    yield
    torch.set_num_threads(before)
