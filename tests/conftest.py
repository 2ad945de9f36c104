import signal

import pytest

from radius.bandits import POLICIES
from radius.noise import NOISES
from radius.preferences import FAMILIES


@pytest.fixture(autouse=True)
def forget_extensions():
    """Take out the extensions that a test, or an example in the manual, has registered."""
    before = [(registry, dict(registry)) for registry in (FAMILIES, NOISES, POLICIES)]
    yield
    for registry, entries in before:
        registry.clear()
        registry.update(entries)


def pytest_configure():
    """A background job ignores these signals, and so would the commands that tests send them to."""
    signal.signal(signal.SIGINT, signal.default_int_handler)
    if hasattr(signal, "SIGHUP"):
        signal.signal(signal.SIGHUP, signal.SIG_DFL)
