import random

import pytest

from tests.fuzz.targets import TARGETS


@pytest.mark.parametrize("name", TARGETS)
def test_a_target_holds_for_seeds_and_their_mutations(name):
    target, rng = TARGETS[name], random.Random(1)
    seeds = target.seeds()
    for seed in rng.sample(seeds, 12):
        target.check(seed)
        target.check(target.mutate(seed, rng.choice(seeds), rng))
