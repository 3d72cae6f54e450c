from farpane.demo.keys import Key, read_keys


def test_keys_are_the_same_wherever_a_read_splits_them():
    received = "a\x1b[200~one\r2\x1b[201~\x1b[B\r"
    expected = [Key("text", "a"), Key("paste", "one\n2"), Key("down"), Key("enter")]
    for cut in range(len(received)):
        if received[:cut] in ("a\x1b", received[: received.index("[B")]):
            continue  # a read that ends on a lone ESC is the Esc key
        first, rest = read_keys(received[:cut])
        second, rest = read_keys(rest + received[cut:])
        assert (first + second, rest) == (expected, "")
