"""Undo. What an edit loses is found by comparing documents, so no edit can forget to keep it."""

from collections.abc import Iterator
from dataclasses import fields, replace
from typing import Any

import pandas as pd

from .document import Document, Loss
from .items import COLLECTIONS, Item, label_of

KEPT_OVERWRITES = 100
"""Removals are all kept."""


def keeping_losses(before: Document, after: Document) -> Document:
    """`after`, able to bring back whatever it lacks of `before`."""
    if not (lost := list(_losses(before, after))):
        return after
    if len(after.losses) < len(before.losses):
        lost = [replace(loss, redo=True) for loss in lost]
    losses = (*after.losses, *lost)
    expired = [loss for loss in losses if loss.fields][:-KEPT_OVERWRITES]
    return replace(after, losses=tuple(loss for loss in losses if loss not in expired))


def _losses(before: Document, after: Document) -> Iterator[Loss]:
    for name in COLLECTIONS.values():
        if getattr(before, name) is getattr(after, name):
            continue
        current = {item.id: item for item in getattr(after, name)}
        for position, old in enumerate(getattr(before, name)):
            if old.id not in current:
                yield Loss(item=old, position=position)
            elif overwritten := _overwritten(old, current[old.id]):
                yield Loss(item=old, position=position, fields=overwritten)


def _overwritten(old: Item, new: Item) -> tuple[str, ...]:
    """The fields that differ, if typed text or an uploaded table is among them."""
    pairs = {each.name: (getattr(old, each.name), getattr(new, each.name)) for each in fields(old)}
    changed = {
        name: was
        for name, (was, now) in pairs.items()
        if was is not now and (isinstance(was, pd.DataFrame) or was != now)
    }
    precious = any(isinstance(was, str | pd.DataFrame) and len(was) for was in changed.values())
    return tuple(changed) if precious else ()


def undo(document: Document, loss_id: str) -> Document:
    """Take back one loss, and leave all that was done since. A loss that is gone changes nothing."""
    loss = next((each for each in document.losses if each.id == loss_id), None)
    if loss is None:
        return document
    kind, old = type(loss.item), loss.item
    document = replace(document, losses=tuple(each for each in document.losses if each is not loss))
    if loss.fields and document.find(kind, old.id):
        return document.change(kind, old.id, **{name: getattr(old, name) for name in loss.fields})
    return document.put(old, loss.position)


def typed_too_late(document: Document, kind: type[Item], id: str, **typed: Any) -> Document:
    """Keep text that was typed on a removed item, to be had by Redo."""
    removals = (loss for loss in document.losses[::-1] if type(loss.item) is kind and loss.item.id == id)
    if not (removal := next(removals, None)):
        return document
    kept = Loss(
        item=replace(removal.item, **typed), position=removal.position, fields=tuple(typed), redo=True
    )
    return replace(document, losses=(*document.losses, kept))


def loss_label(loss: Loss) -> str:
    return f"{'changing' if loss.fields else 'removing'} {label_of(loss.item)}"
