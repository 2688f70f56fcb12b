"""The examples in docs/python.md."""

import doctest
from pathlib import Path


def test_the_manual_shows_what_the_package_prints():
    failed, tried = doctest.testfile(str(Path(__file__).parents[2] / "docs/python.md"), module_relative=False)
    assert (failed, tried > 0) == (0, True)
