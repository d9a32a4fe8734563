import pytest

from tests.api_server import api_server


@pytest.fixture(scope="module")
def empty_cluster(tmp_path_factory):
    with api_server(tmp_path_factory.mktemp("cluster")) as cluster:
        yield cluster
