"""The boxes of a change can read installed dependencies, and nothing that lies beside them."""

import pytest
from changes import FIX, has_landed, make_repository


@pytest.mark.parametrize("place", ["home/.cargo", "outside/cargo"])
def test_a_cache_is_read_only_and_its_credentials_stay_out(world, place):
    world.write(f"{place}/registry/crate", "installed")
    world.write(f"{place}/credentials.toml", "SECRET")
    looking = f"""cd ${{CARGO_HOME:-~/.cargo}} && grep installed registry/crate &&
        ! cat {world.top / place}/credentials.toml && ! touch registry/new && test -z "$JAVA_HOME" """
    make_repository(world, verify=[{"name": "look", "command": looking}])
    variables = {"CARGO_HOME": str(world.top / place), "JAVA_HOME": str(world.outside / "absent")}
    world.works(f"{FIX} && {looking}", env=variables)
    assert has_landed(world)
