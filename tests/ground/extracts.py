"""Small .osm files with known contents."""

from xml.sax.saxutils import quoteattr


def _tags(tags):
    return "".join(f'<tag k="{key}" v={quoteattr(value)}/>' for key, value in tags.items())


class Osm:
    """Positions are hundredths of a degree east and north of `origin`. Ids fall, as in an editor's file."""

    def __init__(self, origin=(-70.7, -33.5), bounds=None):
        self.origin, self.bounds, self.nodes, self.ways, self.relations = origin, bounds, {}, [], []

    def at(self, east, north):
        return round(self.origin[0] + east / 100, 7), round(self.origin[1] + north / 100, 7)

    def node(self, position, **tags):
        return self.nodes.setdefault(self.at(*position), (10_000 - len(self.nodes), tags))[0]

    def way(self, *positions, **tags):
        self.ways.append("".join(f'<nd ref="{self.node(each)}"/>' for each in positions) + _tags(tags))
        return len(self.ways)

    def square(self, east, north, side, **tags):
        """Anticlockwise."""
        steps = (0, 0), (side, 0), (side, side), (0, side), (0, 0)
        return self.way(*((east + x, north + y) for x, y in steps), **tags)

    def relation(self, roles, **tags):
        members = (f'<member type="way" ref="{way}" role="{role}"/>' for way, role in roles.items())
        self.relations.append("".join(members) + _tags(tags))

    def write(self, path):
        lines = ['<?xml version="1.0" encoding="UTF-8"?>', '<osm version="0.6">']
        if self.bounds:
            (west, south), (east, north) = self.at(*self.bounds[:2]), self.at(*self.bounds[2:])
            lines.append(f'<bounds minlon="{west}" minlat="{south}" maxlon="{east}" maxlat="{north}"/>')
        for (lon, lat), (id, tags) in self.nodes.items():
            lines.append(
                f'<node id="{id}" lat="{lat}" lon="{lon - 360 * (lon > 180):.7f}">{_tags(tags)}</node>'
            )
        for name, bodies in (("way", self.ways), ("relation", self.relations)):
            lines += [f'<{name} id="{id}">{body}</{name}>' for id, body in enumerate(bodies, 1)]
        path.write_text("\n".join([*lines, "</osm>"]), "utf-8")
        return path


def town():
    osm = Osm()
    osm.way((0, 0), (1, 0), (2, 0), highway="residential")
    osm.way((3, 0), (2, 0), highway="living_street")
    osm.way((0, 1), (2, 1), highway="secondary", railway="tram", name="High Street")
    osm.way((0, 2), (500, 2), highway="trunk")
    osm.way((0, 3), (4, 3), highway="motorway", ref="A1")
    osm.way((4, 3), (6, 3), highway="motorway", ref="A1;E5", tunnel="yes")
    deep = osm.way((0, 4), (5, 4), railway="subway", tunnel="yes")
    shared = osm.way((5, 4), (6, 4), railway="subway", name="Long Bridge")
    platform = osm.way((0, 4.1), (1, 4.1), railway="platform")
    osm.relation({deep: "", shared: "", platform: "platform"}, type="route", route="subway", ref="1")
    osm.relation({shared: ""}, type="route", route="subway", ref="1", name="The way back")
    osm.relation({shared: ""}, type="route", route="subway", name="Circle")
    osm.way((0, 5), (7, 5), waterway="river")
    osm.way((0, 6), (1, 6), waterway="stream", tunnel="culvert")
    osm.way((0, 7), (1, 7), highway="service")
    osm.way((0, 8), (1, 8), highway="footway")
    osm.way((0, 9), (1, 9), railway="subway", service="yard")
    osm.square(10, 0, 1, building="yes")
    osm.square(10, 2, 2, leisure="park")
    lake = {osm.square(10, 5, 3): "outer", osm.square(11, 6, 1): "inner"}
    osm.relation(lake, type="multipolygon", natural="water")
    osm.node((5, 10), place="suburb", name="Ñuñoa")
    osm.node((6, 10), place="suburb")
    osm.node((500, 10), place="city", name="Far away")
    return osm
