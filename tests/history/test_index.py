import random

import pytest

from farpane.history import indexer
from farpane.history.catalog import Catalog
from farpane.history.index import Damaged, open_index
from farpane.history.indexer import Job, Source, work
from tests.history.kit import bulk, home_of, lines, named, reply, rewound_thread, user, write


@pytest.fixture
def index(tmp_path):
    with open_index(tmp_path / "search.db", create=True) as index:
        yield index


def update(index, home, agent="claude"):
    entries = Catalog().sweep([home_of(agent, home)]).values()
    return list(
        work(
            index, Job([Source(each.id, agent, bytes(home), each.stamp, each.only_file) for each in entries])
        )
    )


def found(index, query):
    matches = index.matches(query)
    hits = index.hits(query, list(matches.values()))
    return {id: hits[message] for id, message in matches.items()}


@pytest.mark.parametrize(
    ("text", "query", "html"),
    [
        ("The checkout total", "CHECK", "The <mark>checkout</mark> total"),
        ("total\n\nof checkout", "checkout  tot", "<mark>total</mark> of <mark>checkout</mark>"),
        ("Un Café", "cafe", "Un <mark>Café</mark>"),
        ("call load_cache()", "load_ca", "call <mark>load_cache</mark>()"),
        ("修复购物车的bug", "购物", "修复<mark>购物</mark>车的bug"),
        ("修复购物车的bug", "bug", "修复购物车的<mark>bug</mark>"),
        ("データベースを直す", "ベース", "データ<mark>ベース</mark>を直す"),
        ("장바구니를 고쳐", "장바구니", "<mark>장바구니</mark>를 고쳐"),
        ("<img src=x> & \x02co\x03", "img", "&lt;<mark>img</mark> src=x&gt; &amp; co"),
        ("this OR that", 'OR "that * (', "this <mark>OR</mark> <mark>that</mark>"),
        ("lead " * 50 + "pin " + "y" * 200, "pin", "…" + "lead " * 7 + "<mark>pin</mark> " + "y" * 155 + "…"),
        ("z" * 300, "z", "<mark>" + "z" * 160 + "</mark>…"),
    ],
)
def test_words_are_found_and_marked(index, tmp_path, text, query, html):
    write(tmp_path, "a", user("Hello"), reply(text))
    update(index, tmp_path)
    assert found(index, query)["a"].html == html


def test_a_query_is_never_syntax(index, tmp_path):
    write(tmp_path, "a", user("one two 购物"))
    update(index, tmp_path)
    for query in ["one OR three", "text:one", "NEAR(one two)", "one NOT three", "物购", '"', "*", "\0"]:
        assert found(index, query) == {}
    rng = random.Random(1)
    for _ in range(300):
        query = "".join(rng.choices(["one", " ", "\u0301", "\u0e31", "²", *"\"'*^-+:(){}\\\0\x1f购"], k=6))
        assert found(index, query).keys() <= {"a"}


def test_a_hit_is_the_latest_match_and_points_to_the_end_of_its_record(index, tmp_path):
    early = user("A needle"), reply("The needle again")
    write(tmp_path, "a", *early, user("Thanks"), {"type": "progress", "text": "needle"})
    update(index, tmp_path)
    assert found(index, "needle")["a"].around == str(len(lines(*early)))


def test_the_index_is_the_same_wherever_the_writes_were_cut(index, tmp_path, monkeypatch):
    monkeypatch.setattr(indexer, "BATCH", 300)
    records = [user("Hello"), *(reply(f"é word{n}x") for n in range(30)), named("Mine"), bulk(900)]
    whole, path, rng = lines(*records), write(tmp_path, "a"), random.Random(2)
    for cut in [*sorted(rng.sample(range(len(whole)), 40)), len(lines(*records[:-1])) - 1, len(whole)]:
        with path.open("ab") as file:
            file.write(whole[file.tell() : cut])
        update(index, tmp_path)
    for n in range(30):
        assert found(index, f"word{n}x")["a"].around == str(len(lines(*records[: n + 2])))
    assert index.bookmarks(["a"])["a"].labels.name == "Mine"


def test_only_new_bytes_are_read(index, tmp_path):
    write(tmp_path, "a", user("Hello"), bulk(10_000))
    update(index, tmp_path)
    write(tmp_path, "a", user("Hello"), bulk(10_000), reply("More"))
    assert update(index, tmp_path)[0].left == len(lines(reply("More")))


def test_it_follows_truncation_rewriting_and_deletion(index, tmp_path):
    write(tmp_path, "other", user("second"))
    for records, holders in [
        ([user("first"), reply("second")], {"a", "other"}),
        ([user("first")], {"other"}),
        ([user("second, and longer than before")], {"a", "other"}),
    ]:
        path = write(tmp_path, "a", *records)
        update(index, tmp_path)
        assert found(index, "second").keys() == holders
    path.unlink()
    update(index, tmp_path)
    assert found(index, "second").keys() == index.conversations() == {"other"}


def test_a_job_of_changes_leaves_the_rest_alone(index, tmp_path):
    for name in ("kept", "gone"):
        write(tmp_path, name, user("word"))
    update(index, tmp_path)
    write(tmp_path, "new", user("word"))
    list(work(index, Job([Source("new", "claude", bytes(tmp_path), (1, 1))], gone=["gone"])))
    assert found(index, "word").keys() == {"kept", "new"}


def test_turns_that_codex_has_rewound_are_forgotten(index, tmp_path):
    seen = []
    for _ in rewound_thread(tmp_path):
        update(index, tmp_path, "codex")
        seen.append((len(found(index, "first kept")), len(found(index, "dropped"))))
    assert seen == [(1, 1), (1, 1), (1, 0)]


def test_a_file_that_is_no_index_is_damaged(tmp_path):
    (tmp_path / "search.db").write_bytes(b"rubbish" * 1000)
    with pytest.raises(Damaged), open_index(tmp_path / "search.db", create=True):
        pass
