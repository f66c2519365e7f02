import json

import pytest

from bugbot import connect, host


@pytest.fixture(autouse=True)
def fresh_simulation():
    host.start(0)


@pytest.fixture
def enter():
    """Connects a robot in a world of the given things, with no noise unless it is asked for."""

    def enter(*things, seed=0, noise=0, **settings):
        host.start(seed, json.dumps({"things": things, "noise": noise, **settings}))
        connect()

    return enter
