import pytest

from mobilens.core.workshop.storage.library import Library
from mobilens.pages.parts.session.host import Host


@pytest.fixture
def host(home):
    return Host(Library(home), "launch")
