import pytest

from benchmarks.trip_accuracy import dataset_of
from mobilens.core import Project
from mobilens.core.data.layers import ContextLayer
from mobilens.core.mobilicities import recipes
from mobilens.core.mobilicities.trips import detect_trips
from mobilens.core.workshop.studies import MobilicitiesStudy
from mobilens.sample_data import simulate_city, simulate_log


@pytest.fixture(scope="session")
def city():
    return simulate_city()


@pytest.fixture(scope="session")
def log(city):
    return simulate_log(city, 1500, 14)


@pytest.fixture(scope="session")
def dataset(city, log):
    return dataset_of(city, log)


@pytest.fixture(scope="session")
def travel(dataset):
    return detect_trips(dataset)


@pytest.fixture
def project(dataset, travel):
    project = Project(dataset)
    project.results.put(recipes.trips(dataset, project.document.mobilicities), travel)
    return project


@pytest.fixture
def study(project):
    return project.mobilicities


@pytest.fixture(scope="session")
def model(dataset):
    return MobilicitiesStudy().atlas(dataset)


@pytest.fixture(scope="session")
def layers(city):
    return {name: ContextLayer(name, features) for name, features in city.layers().items()}


@pytest.fixture(scope="session")
def planted(city, log, model):
    """The mobilicity that each planted pattern came out as."""
    likeness = log.profiles @ (model.weights / (model.weights**2).sum(axis=1, keepdims=True) ** 0.5).T
    return {pattern.name: int(row.argmax()) for pattern, row in zip(city.patterns, likeness, strict=True)}
