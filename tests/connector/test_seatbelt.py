from farpane.connector.tools.seatbelt import arguments
from farpane.connector.tools.triggers import Triggers


def test_a_name_never_becomes_part_of_the_profile(tmp_path):
    root = tmp_path / 'shop")) (allow default'
    _, profile, *definitions = arguments(Triggers(root), [], network=False, scratch="/scratch")
    assert "allow default" not in profile and "network" not in profile
    assert "(deny file-write* )" not in profile
    assert any(word.endswith(f"={root}") for word in definitions)
