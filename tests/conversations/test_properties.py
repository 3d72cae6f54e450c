import random
from itertools import pairwise

import pytest

from farpane.agents.codex.transcript import thread_of
from farpane.agents.transcripts import Segment
from farpane.conversations import lines, paging
from tests.codex_transcript import kit as codex
from tests.conversations.kit import RECORDED, Client, Invented, Transcript, words


@pytest.fixture(autouse=True)
def small_pages_and_chunks(monkeypatch):
    monkeypatch.setattr(paging, "MAX_ITEMS", 3)
    monkeypatch.setattr(lines, "CHUNK", 700)


def check_following_against_paging(home, data, seed, kind=Transcript):
    """Join part-way or at the start, and compare with a fresh reader after every piece."""
    rng = random.Random(seed)
    newlines = [at for at, byte in enumerate(data) if byte == 10]
    braces = [at + 1 for at, byte in enumerate(data) if byte == ord("}")]
    cuts = {*rng.sample(range(len(data)), 5), *rng.sample(newlines, 3), *rng.sample(braces, 3), len(data)}
    cuts = sorted(cuts | {0} if seed % 2 else cuts)
    transcript = kind(home, data[: cuts[0]])
    client = Client(transcript.open())
    for start, end in pairwise(cuts):
        transcript.append(data[start:end])
        assert client.follow() == transcript.items()
    return client.items


@pytest.mark.parametrize("seed", [0, 1])
@pytest.mark.parametrize("path", RECORDED, ids=lambda path: path.stem)
def test_following_a_recorded_transcript_gives_what_paging_gives(tmp_path, path, seed):
    assert check_following_against_paging(tmp_path, path.read_bytes(), seed)


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("path", codex.RECORDED, ids=lambda path: path.stem)
def test_following_a_recorded_rollout_gives_what_paging_gives(tmp_path, path, seed):
    assert check_following_against_paging(tmp_path, path.read_bytes(), seed, codex.Rollout)


@pytest.mark.parametrize("seed", range(10))
def test_following_a_chain_of_rollouts_gives_what_paging_gives(tmp_path, seed):
    rng = random.Random(seed)
    rollout = codex.Rollout(tmp_path)
    rollout.path.unlink()
    client = Client(rollout.open())
    for source in codex.CHAIN:
        rollout.begin(source.name.replace(thread_of(source), rollout.id))
        data = source.read_bytes().replace(thread_of(source).encode(), rollout.id.encode())
        cuts = sorted({0, rng.randrange(data.index(b"\n")), *rng.sample(range(len(data)), 5), len(data)})
        for start, end in pairwise(cuts):
            rollout.append(data[start:end])
            client.tail.locate()
            assert client.follow() == rollout.items()
    assert [words(item) for item in client.items][::2] == ["first kept", "second kept", "third kept"]


@pytest.mark.parametrize("seed", range(60))
def test_following_an_invented_transcript_gives_what_paging_gives(tmp_path, seed):
    invented = Invented(seed)
    items = check_following_against_paging(tmp_path, invented.data, seed)
    assert [words(item) for item in items] == invented.expected


def test_items_are_the_same_when_bytes_arrive_one_by_one(tmp_path):
    invented = min(map(Invented, range(20)), key=lambda each: len(each.data))
    transcript = Transcript(tmp_path)
    client = Client(transcript.open())
    for byte in invented.data:
        transcript.append(bytes([byte]))
        client.follow()
    assert [words(item) for item in client.items] == invented.expected


@pytest.mark.parametrize("hard_budget", [0, 100, 1000])
@pytest.mark.parametrize("seed", range(10))
def test_items_do_not_depend_on_where_pages_end(tmp_path, monkeypatch, seed, hard_budget):
    monkeypatch.setattr(paging, "HARD_BUDGET", hard_budget)
    invented = Invented(seed)
    assert [words(item) for item in Transcript(tmp_path, invented.data).items()] == invented.expected


@pytest.mark.parametrize("seed", range(50))
def test_lines_are_the_same_in_both_directions_across_segments(tmp_path, monkeypatch, seed):
    rng = random.Random(seed)
    monkeypatch.setattr(lines, "CHUNK", rng.randint(1, 9))
    data = bytes(rng.choices(b"abc\n", k=rng.randint(0, 60)))
    cut = rng.randint(0, len(data))
    (tmp_path / "old").write_bytes(data[:cut] + b"discarded\n")
    (tmp_path / "new").write_bytes(data[cut:])
    with lines.open_lines([Segment(tmp_path / "old", cut), Segment(tmp_path / "new")]) as opened:
        forward = list(opened.forward(0, opened.size))
        assert [line for _, _, line in forward] == data.splitlines(keepends=True)
        assert list(opened.backward(opened.size)) == forward[::-1]
        assert opened.find_last(b"ab", 0, opened.size) == (data.rfind(b"ab") if b"ab" in data else None)
