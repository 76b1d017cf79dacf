import time

import pytest

from tests.kernels import Kernel, register_stock_kernel


@pytest.fixture(scope="session", autouse=True)
def stock_kernel_spec(tmp_path_factory):
    register_stock_kernel(tmp_path_factory.mktemp("jupyter"))


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    """The working folder of a module's kernel."""
    return tmp_path_factory.mktemp("ノート book")


@pytest.fixture(scope="module")
def kernel(folder):
    with Kernel(cwd=folder) as running:
        yield running


@pytest.fixture
def eventually():
    def wait(condition, seconds=30):
        deadline = time.monotonic() + seconds
        while not (value := condition()):
            assert time.monotonic() < deadline, "it never happened"
            time.sleep(0.02)
        return value

    return wait
