import pytest

from bugbot import host


@pytest.fixture(autouse=True)
def fresh_simulation():
    host.start(0)
