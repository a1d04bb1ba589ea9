import pytest

from tests.workshop.example import example_project


@pytest.fixture(scope="session")
def project():
    return example_project()
