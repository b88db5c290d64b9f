"""Python programs that were written against a release. See tests/releases/README.md."""

import pytest
from interface import python_names
from support import ROOT


@pytest.mark.parametrize(
    "listing",
    sorted(ROOT.glob("tests/releases/*/interface.txt")),
    ids=lambda path: path.parent.name,
)
def test_every_released_name_and_argument_is_still_there(listing):
    released = {line for line in listing.read_text().splitlines() if line.startswith("python ")}
    assert released
    assert released - set(python_names()) == set()
