"""Two tabs and two threads do anything in any order: no result is of other data, nothing typed is lost."""

import json
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field, replace
from functools import cache, partial
from itertools import count, product
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from hypothesis import HealthCheck, Phase, seed, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, rule

from mobilens.core import (
    CentreParams,
    FactorParams,
    Project,
    Settings,
    TripParams,
    fit_cohort,
    open_project,
    read,
    save_project,
)
from mobilens.core.mobilicities import recipes
from mobilens.core.mobilicities.factors import factorise
from mobilens.core.mobilicities.matrix import waypoints_matrix
from mobilens.core.mobilicities.params import MobilicitySettings
from mobilens.core.mobilicities.trips import detect_trips
from mobilens.core.views.vega import notice
from mobilens.core.workshop.items import Scene
from mobilens.core.workshop.storage.library import Library, Source
from mobilens.core.workshop.undo import undo
from mobilens.pages.parts.session.host import Host
from mobilens.pages.parts.session.tab import Tab
from mobilens.sample_data import simulate_city, simulate_log
from tests.workshop.example import assert_same

CHANGES = [
    (kind, {name: value})
    for kind, name, values in [
        (CentreParams, "trim", (0.9, 0.7)),
        (FactorParams, "rank", (2, 3)),
        (TripParams, "hop_km", (1.0, 0.3)),
    ]
    for value in values
]
ALL_CENTRES = [Settings(centres=CentreParams(trim=trim)) for trim in (0.9, 0.7)]
ALL_MOBILICITIES = [
    MobilicitySettings(trips=TripParams(hop_km=hop)).at(rank=rank)
    for hop, rank in product((1.0, 0.3), (2, 3))
]
ZONES = ("America/Santiago", "Asia/Tokyo")
FIGURE = notice("A figure", "words")

tabs, logs, changes, picks = st.integers(0, 1), st.integers(0, 1), st.sampled_from(CHANGES), st.integers(0, 9)


@cache
def log(number, zone):
    """Every log has the same name, ids and towers."""
    city = simulate_city(1, towers=60)
    return read(simulate_log(city, 8, 3, seed=number).events, towers=city.towers, timezone=zone)


@cache
def fresh(number, zone, chosen):
    """Straight from the methods, with no store."""
    if isinstance(chosen, Settings):
        return fit_cohort(log(number, zone), chosen)
    travel = detect_trips(log(number, zone), chosen.trips)
    return travel, factorise(waypoints_matrix(travel), chosen.factors)


@dataclass
class Expected:
    """One project, as those who typed in it remember it."""

    number: int
    zone: str = ZONES[0]
    params: dict = field(default_factory=lambda: {"trim": 0.9, "rank": 2, "hop_km": 1.0})
    titles: dict = field(default_factory=dict)
    typed: set = field(default_factory=set)


def standing(document):
    return {scene.title for scene in document.scenes} | {name.name for name in document.names}


class Workshop(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.folder, self.expected, self.words = TemporaryDirectory(), {}, map(str, count())
        self.token = None
        self.boot()

    def boot(self):
        self.host = Host(Library(Path(self.folder.name)), "launch")
        self.visitor = self.host.visitor(self.token)
        self.token, self.tabs, self.seen = (
            self.visitor.token,
            [Tab(self.visitor), Tab(self.visitor)],
            [None, None],
        )

    def teardown(self):
        self.visitor.workspace and self.visitor.workspace.close()
        self.folder.cleanup()

    @property
    def project(self):
        return self.visitor.workspace.project

    @property
    def now(self):
        return self.expected[self.visitor.workspace.id]

    def opened(self, tab, expected=None):
        if expected:
            self.expected[self.visitor.workspace.id] = expected
        self.project.results.limit = 150_000  # a few results, so that some are dropped
        self.draw(tab)

    def click(self, tab, change):
        """Use a control as the tab last drew it. Returns whether that was for the open project."""
        if self.seen[tab] is None:
            self.draw(tab)
        before, current = self.project.document, self.tabs[tab].shown.workspace is self.visitor.workspace
        self.tabs[tab].action(self.tabs[tab].edit)(change)
        if not current:
            assert self.project.document is before and "out of date" in self.tabs[tab].notice.text
        return current

    def scene_seen(self, tab, pick):
        scenes = self.seen[tab].scenes if self.seen[tab] else ()
        return scenes[pick % len(scenes)].id if scenes else "none"

    @initialize()
    def first_load(self):
        self.load(0, 0)
        self.pin(0), self.pin(0), self.draw(0), self.draw(1)

    @rule(tab=tabs)
    def draw(self, tab):
        self.tabs[tab].follow()
        self.seen[tab] = self.project.document

    @rule(tab=tabs, number=logs)
    def load(self, tab, number):
        self.host.start(self.visitor, project := Project(log(number, ZONES[0])))
        project.mobilicities.factor_params = FactorParams(rank=2)
        self.opened(tab, Expected(number))

    @rule(zone=st.sampled_from(ZONES))
    def read_again(self, zone):
        self.now.zone = zone
        self.host.reread(self.visitor.workspace, log(self.now.number, zone), Source(()), ())

    @rule(tab=tabs, change=changes)
    def set(self, tab, change):
        if self.click(tab, lambda document: document.set(change[0], **change[1])):
            self.now.params |= change[1]

    @rule(tab=tabs, pick=picks)
    def name(self, tab, pick):
        model, word = self.project.mobilicities.atlas(self.project.dataset), next(self.words)
        if self.click(tab, lambda document: document.named(model, pick % model.rank, name=word)):
            self.now.typed.add(word)
            assert self.project.mobilicities.atlas(self.project.dataset).name(pick % model.rank) == word

    @rule(tab=tabs)
    def pin(self, tab):
        scene = Scene(title=next(self.words), figure=FIGURE, settings=self.project.document.centres)
        if self.click(tab, lambda document: document.put(scene)):
            self.now.titles[scene.id] = scene.title
            self.now.typed.add(scene.title)

    @rule(tab=tabs, pick=picks)
    def retitle(self, tab, pick):
        id, word = self.scene_seen(tab, pick), next(self.words)
        if self.click(tab, lambda document: document.change(Scene, id, title=word)) and id in self.now.titles:
            self.now.titles[id] = word
            self.now.typed.add(word)

    @rule(tab=tabs, pick=picks, clicks=st.integers(1, 2))
    def remove(self, tab, pick, clicks):
        id = self.scene_seen(tab, pick)
        for _ in range(clicks):
            if self.click(tab, lambda document: document.remove(Scene, id)):
                self.now.titles.pop(id, None)

    @rule(tab=tabs, pick=picks)
    def undo(self, tab, pick):
        if losses := self.project.document.losses:
            loss = losses[pick % len(losses)]
            if self.click(tab, partial(undo, loss_id=loss.id)) and isinstance(loss.item, Scene):
                self.now.titles[loss.item.id] = loss.item.title

    @rule(change=changes)
    def compute_while_another_thread_edits(self, change):
        project, dataset, document = self.project, self.project.dataset, self.project.document

        def compute():
            return project.model(dataset, document.mobilicities), project.cohort(dataset, document.centres)

        def edit():
            self.draw(1), self.set(1, change), self.pin(1)
            project.mobilicities.atlas(dataset), project.centres.cohort(dataset)

        with ThreadPoolExecutor(2) as threads:
            computing, editing = threads.submit(compute), threads.submit(edit)
        editing.result()
        model, cohort = computing.result()
        assert_same(
            (model.travel, model.factors), fresh(self.now.number, self.now.zone, document.mobilicities)
        )
        assert_same(cohort, fresh(self.now.number, self.now.zone, document.centres))

    @rule(tab=tabs)
    def save_and_open_the_file(self, tab):
        save_project(self.project, path := Path(self.folder.name) / "saved.mobilens")
        now = self.now
        copy = replace(
            now, params=dict(now.params), titles=dict(now.titles), typed=standing(self.project.document)
        )
        self.host.start(self.visitor, open_project(path))
        self.opened(tab, copy)

    @rule(tab=tabs, pick=picks, crash=st.booleans())
    def reopen(self, tab, pick, crash):
        if crash:
            self.visitor.workspace.autosave.close()  # which saves no document; the system would free the lock
            self.boot()
        assert {entry.id for entry in self.host.recent(self.visitor)} == self.expected.keys()
        self.host.resume(self.visitor, list(self.expected)[pick % len(self.expected)])
        self.opened(tab)

    @invariant()
    def every_held_result_equals_a_fresh_one(self):
        dataset, results, truth = (
            self.project.dataset,
            self.project.results,
            partial(fresh, self.now.number, self.now.zone),
        )
        for chosen in ALL_CENTRES:
            if cohort := results.peek(self.project.cohort_recipe(dataset, chosen)):
                assert_same(cohort.people, truth(chosen).people)
        for chosen in ALL_MOBILICITIES:
            if travel := results.peek(recipes.trips(dataset, chosen)):
                assert travel.trips.equals(truth(chosen)[0].trips)
            if factors := results.peek(recipes.factors(dataset, chosen)):
                np.testing.assert_array_equal(factors.weights, truth(chosen)[1].weights)

    @invariant()
    def nothing_typed_is_lost(self):
        document = self.project.document
        undoable = {getattr(loss.item, "title", None) or loss.item.name for loss in document.losses}
        assert standing(document) | undoable == self.now.typed
        assert {scene.id: scene.title for scene in document.scenes} == self.now.titles
        settings = (
            vars(document.centres.centres)
            | vars(document.mobilicities.factors)
            | vars(document.mobilicities.trips)
        )
        assert self.now.params.items() <= settings.items()
        on_disk = json.loads((self.visitor.workspace.autosave.folder / "project.json").read_bytes())[
            "document"
        ]
        assert {scene["id"]: scene["title"] for scene in on_disk["scenes"]} == self.now.titles


TestWorkshop = seed(11)(Workshop).TestCase
TestWorkshop.settings = settings(
    phases=[Phase.generate],  # shrinking would take minutes
    max_examples=8,
    stateful_step_count=30,
    deadline=None,
    database=None,
    suppress_health_check=list(HealthCheck),
)
