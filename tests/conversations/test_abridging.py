import json
import random

import pytest

from farpane.conversations import abridging
from farpane.conversations.abridging import abridged
from tests.conversations.kit import Transcript, call, jsonl, reply, result, state, words

GAP = "\n[Farpane left out the middle of this text.]\n"
ALPHABETS = ["a", 'ab\\"\n', "é世🛒", '\\\\"u', "word 🛒\n\\"]


@pytest.mark.parametrize("seed", range(40))
def test_only_the_middles_of_long_strings_are_lost(monkeypatch, seed):
    monkeypatch.setattr(abridging, "LONGEST", 300)
    monkeypatch.setattr(abridging, "PIECE", 64)
    chance = random.Random(seed)
    texts = [
        "".join(chance.choices(chance.choice(ALPHABETS), k=chance.choice([0, 20, 5000]))) for _ in range(6)
    ]
    record = {"texts": texts, "numbers": list(range(500))}
    read = json.loads(abridged(json.dumps(record, ensure_ascii=seed % 2).encode()))
    assert read["numbers"] == record["numbers"]
    for text, kept in zip(texts, read["texts"], strict=True):
        start, gap, end = kept.partition(GAP)
        assert text.startswith(start) and text.endswith(end) if gap else kept == text
        assert len(text) > 20 or not gap


def test_a_huge_result_still_ends_its_call(tmp_path):
    line = jsonl(result("a", 'He said "é".\n' * 400_000))
    assert len(abridged(line)) < 1.1 * abridging.LONGEST < len(line)
    tool, after = Transcript(tmp_path, jsonl(call("a")) + line + jsonl(reply("Done."))).items()
    assert (state(tool), words(after)) == ("done", "Done.")
    assert 'He said "é".' in tool.html
