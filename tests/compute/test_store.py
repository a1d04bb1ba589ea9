import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from mobilens.core.compute.parallel import unwatched
from mobilens.core.compute.recipe import Recipe
from mobilens.core.compute.store import Store
from tests.tables import commuters

MB = 10**6
calls = []


def block(name, megabytes, seconds=0, progress=unwatched):
    calls.append(name)
    time.sleep(seconds)
    progress(1)
    return np.zeros(int(megabytes * MB), np.uint8)


def wrapped(array, tag):
    return {"array": array, "tag": tag}


@pytest.fixture(autouse=True)
def _no_calls_yet():
    calls.clear()


def test_a_closure_is_refused_because_it_could_depend_on_anything():
    with pytest.raises(TypeError):
        Recipe(lambda: 1)


def test_it_stays_within_its_bytes_and_keeps_what_was_slow():
    store = Store(limit=10 * MB)
    store.get(Recipe(block, "slow", 2.5, 0.2))
    for number in range(30):
        store.get(Recipe(block, number, 2))
        assert sum(each.nbytes for each in store.values()) <= store.bytes <= 10 * MB
    assert store.peek(Recipe(block, "slow", 2.5, 0.2)) is not None
    assert len(store.values()) == 4
    store.clear()
    assert store.bytes == 0


def test_a_large_result_makes_way_for_the_next_of_its_kind_and_nothing_else_does():
    store, held = Store(limit=10 * MB), []
    store.get(Recipe(wrapped, Recipe(block, "old", 4), "holds it"))
    small = store.get(Recipe(wrapped, None, "small"))
    store.get(Recipe(block, "new", 4), lambda _: held.extend(store.values()))
    assert held == [small]


def test_what_results_share_counts_once_and_for_as_long_as_any_holds_it():
    store, shared = Store(), Recipe(block, "shared", 4)
    for tag in range(5):
        store.get(Recipe(wrapped, shared, tag))
    assert calls == ["shared"] and 4 * MB < store.bytes < 4.1 * MB
    other = Store()
    other.put(Recipe(wrapped, None, 0), store.get(Recipe(wrapped, shared, 0)))
    assert other.bytes > 4 * MB


def test_a_result_that_grows_after_it_is_stored_is_counted():
    store = Store()
    store.get(Recipe(wrapped, None, 0))["later"] = pd.DataFrame({"x": np.zeros(MB)})
    store.get(Recipe(wrapped, None, 1))
    assert store.bytes > 8 * MB


def test_a_result_beyond_the_limit_is_still_made_only_once_for_those_that_need_it():
    store = Store(limit=MB)
    for tag in range(3):
        store.get(Recipe(wrapped, Recipe(block, "large", 2), tag))
    assert calls == ["large"]


def test_threads_that_want_one_result_compute_it_once():
    store = Store()
    with ThreadPoolExecutor(6) as pool:
        results = list(pool.map(store.get, [Recipe(block, "a", 1, 0.1)] * 6))
    assert calls == ["a"] and all(each is results[0] for each in results)


def test_a_cancelled_thread_leaves_the_work_to_one_that_waits():
    store, recipe = Store(), Recipe(block, "a", 1, 0.1)

    def cancel(done):
        raise InterruptedError

    with ThreadPoolExecutor(1) as pool:
        first = pool.submit(store.get, recipe, cancel)
        while not calls:
            time.sleep(0.001)
        assert len(store.get(recipe)) == MB
    assert isinstance(first.exception(), InterruptedError)


def test_a_fingerprint_changes_with_any_one_value_and_with_nothing_else():
    dataset, random = commuters("abc", days=30), np.random.default_rng(0)
    assert replace(dataset, name="other").fingerprint == commuters("abc", days=30).fingerprint
    prints = {
        dataset.fingerprint,
        replace(dataset, timezone="Asia/Tokyo").fingerprint,
        commuters("abd", 30).fingerprint,
    }
    for row in random.permutation(dataset.row_count)[:20]:
        for column in ("lat", "lon", "start", "end"):
            rows = dataset.rows
            rows.loc[row, column] += 1e-12 if column in ("lat", "lon") else pd.Timedelta(microseconds=1)
            prints.add(replace(dataset, rows=rows).fingerprint)
    assert len(prints) == 3 + 80


def test_a_dataset_cannot_be_changed_through_its_table_or_the_one_it_was_made_from():
    given = commuters("a", days=1).rows
    dataset = replace(commuters("a", days=1), rows=given)
    taken = dataset.rows
    given.loc[0, "lat"] = taken.loc[1, "lat"] = 0
    assert dataset.rows["lat"].min() > 50
