"""Any dataset to weighted places: fixes become stays, and stays become places."""

from .detect import find_stays
from .params import Filters, PlaceParams, StayParams
from .places import Places, find_places

__all__ = ["Filters", "PlaceParams", "Places", "StayParams", "find_places", "find_stays"]
