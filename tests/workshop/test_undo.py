import pytest

from mobilens.core.workshop.items import COLLECTIONS, Attributes, Scene
from mobilens.core.workshop.undo import loss_label, undo
from tests.workshop.example import HOSTILE, changed


def undo_last(project):
    return project.edit(lambda document: undo(document, document.losses[-1].id))


@pytest.mark.parametrize("kind", COLLECTIONS)
def test_anything_removed_comes_back_in_its_place(project, kind):
    project, items = changed(project), project.document.items(kind)
    for item in (*items[1::2], *items[::2]):
        project.edit(lambda document, item=item: document.remove(kind, item.id))
    assert items and not project.document.items(kind)
    assert all(loss_label(loss).startswith("removing the ") for loss in project.document.losses)
    for _ in items:
        undo_last(project)
    assert (project.document.items(kind), project.document.losses) == (items, ())


def test_undo_takes_back_one_change_and_keeps_what_it_overwrites(project):
    project = changed(project)
    id = project.document.scenes[1].id
    first = project.edit(lambda document: document.change(Scene, id, title="Second")).losses[-1]
    project.edit(lambda document: document.change(Scene, id, true_positions=True))
    scene = project.edit(lambda document: undo(document, first.id)).scenes[1]
    assert (scene.title, scene.true_positions) == (HOSTILE, True)
    assert project.edit(lambda document: undo(document, first.id)).scenes[1] is scene
    assert [loss.redo for loss in project.document.losses] == [True]
    assert undo_last(project).scenes[1].title == "Second"


def test_a_replaced_attribute_table_comes_back_with_its_cuts(project):
    project, old = changed(project), project.document.attributes
    project.edit(lambda document: document.put(Attributes(old.table.head(3))))
    back = undo_last(project).attributes
    assert back.table is old.table and back.edges == old.edges
