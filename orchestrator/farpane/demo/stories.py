"""What the demo agent says and pretends to do."""

import re

from farpane.demo.steps import Ask, Bash, Edit, Read, Say, Step, Story, Think

_CART = """\
def total(items, coupon=None):
    subtotal = sum(item.price for item in items)
    if coupon:
        subtotal -= coupon.discount(subtotal)
    return round(subtotal, 2)
"""
_CART_FIXED = _CART.replace("item.price for", "item.price * item.quantity for")

_ORDERS = """\
def recent_orders(customer):
    orders = Order.objects.filter(customer=customer)
    return orders.order_by("-placed_at")[:50]
"""
_ORDERS_FIXED = _ORDERS.replace(
    "    return", '    orders = orders.select_related("address").prefetch_related("lines")\n    return'
)
_ORDERS_REPORT = """\
The page ran **one query per order** for its address, and another for its lines. Both now load up front.

| Orders | Before | After |
|---|--:|--:|
| 10 | 21 queries, 84 ms | 2 queries, 9 ms |
| 50 | 101 queries, 412 ms | 2 queries, 14 ms |

This test would keep it that way:

```python
def test_orders_page_runs_two_queries(client, count_queries):
    with count_queries() as queries:
        client.get("/orders")
    assert len(queries) == 2
```

Shall I add it?"""

_THEME = ":root {\n  --paper: #ffffff;\n  --ink: #1d1d1f;\n}\n"
_THEME_DARK = (
    ":root {\n  color-scheme: light dark;\n"
    "  --paper: light-dark(#ffffff, #161618);\n  --ink: light-dark(#1d1d1f, #ededf0);\n}\n"
)

STORIES = {
    story.project: story
    for story in (
        Story(
            "shop",
            "Fix the cart total",
            "The cart total is wrong when someone orders two of the same thing. Fix it and push a branch.",
            past=(
                Think(
                    "A total that is right for one of each and wrong for two suggests quantity is ignored."
                ),
                Read("src/cart.py", _CART),
                Say("Found it: `total()` adds each price once and ignores the quantity."),
                Edit("src/cart.py", _CART, _CART_FIXED),
                Bash(
                    "pytest tests/test_cart.py -q", "Run the cart tests", "............\n12 passed in 0.41s"
                ),
                Say("All 12 cart tests pass. I'll commit the fix and push the branch."),
            ),
            live=(
                Bash(
                    'git commit -am "Count quantity in the cart total" && git push -u origin fix-cart-total',
                    "Commit the fix and push the branch",
                    " * [new branch]  fix-cart-total -> fix-cart-total",
                ),
                Say("Pushed `fix-cart-total`. Two mugs at 12.50 now come to **25.00**."),
            ),
        ),
        Story(
            "search",
            "Rebuild the search index",
            "Rebuild the search index with the new tokenizer, then check that accents still match.",
            past=(
                Bash("search-index status", "Check the index", "48,112 documents, tokenizer v1"),
                Say("There are 48,112 documents. I'll build the new index beside the live one, then swap."),
            ),
            live=(
                Bash(
                    "search-index rebuild --tokenizer v2 --swap",
                    "Rebuild the index",
                    "48,112 documents indexed",
                    gated=False,
                    seconds=1800,
                ),
                Say("The new index is live, and `cafe` still finds *café*."),
            ),
        ),
        Story(
            "orders-api",
            "Speed up the orders page",
            "Why is the orders page so slow?",
            past=(
                Read("orders/queries.py", _ORDERS),
                Think("The template reads each order's address and lines, and neither is fetched with it."),
                Edit("orders/queries.py", _ORDERS, _ORDERS_FIXED),
                Bash("python bench/orders.py", "Time the page", "10 orders: 9 ms\n50 orders: 14 ms"),
                Say(_ORDERS_REPORT),
            ),
        ),
        Story(
            "handbook",
            "Add a dark theme",
            "Give the handbook a dark theme that follows the system setting.",
            past=(
                Edit("site/theme.css", _THEME, _THEME_DARK),
                Say("Done, in three lines of CSS. Every page follows the system setting, with no script."),
            ),
        ),
    )
}

_HELP = """\
I'm Farpane's demo agent, so I follow a script and never run anything. \
Your message took the path that a real one takes, through this tmux pane.

Send one of these to see more:

- **run the tests** asks permission for a command
- **edit the cart** asks permission for an edit
- **ask me** asks a question
- **go slowly** writes a long reply that you can stop"""

# The first pattern that starts a word of the message chooses the turn.
_TURNS: dict[str, tuple[Step, ...]] = {
    "slow": (Say("\n".join(f"{n}. Checked module {n} of 40." for n in range(1, 41)), seconds_per_line=0.25),),
    "ask|question": (
        Ask(
            "Database",
            "Which database should the shop use?",
            {"PostgreSQL": "Relational, good for orders and stock", "SQLite": "One file, no server"},
        ),
        Say("Noted. I'll plan the schema around that."),
    ),
    "edit|fix|change": (
        Read("src/cart.py", _CART),
        Edit("src/cart.py", _CART, _CART_FIXED),
        Say("The total now counts each item's quantity."),
    ),
    "run|test|bash|yes": (
        Say("I'll run the tests."),
        Bash("pytest -q", "Run the tests", "................................\n32 passed in 1.08s"),
        Say("All **32 tests** pass."),
    ),
}
AFTER_FEEDBACK = Say("Understood. I'll leave that and do it your way.")


def turn_for(message: str) -> tuple[Step, ...]:
    matching = (turn for words, turn in _TURNS.items() if re.search(rf"\b({words})", message, re.IGNORECASE))
    return next(matching, (Say(_HELP),))
