import pytest

from harness import compile_plugin
from perf.benching import SUBJECT


@pytest.fixture(scope="session")
def subject(tmp_path_factory):
    return compile_plugin(SUBJECT, tmp_path_factory.mktemp("plugin") / "subject.so", "-pthread")
