from contextlib import closing

import pytest

from farpane.state import open_state


@pytest.fixture
def state(tmp_path):
    with closing(open_state(tmp_path)) as state:
        yield state
