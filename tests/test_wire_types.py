from scripts.wire_types import OUTPUT, generate


def test_the_apps_types_match_the_structs():
    assert OUTPUT.read_text() == generate(), "run scripts/wire_types.py"
