import pytest

from closeup.settings import SHIPPED_MODELS
from closeup.understanding.reader import Reader
from closeup.understanding.service import FOLDER


@pytest.fixture(scope="session")
def models():
    return SHIPPED_MODELS / FOLDER


@pytest.fixture(scope="session")
def reader(models):
    return Reader(models)
