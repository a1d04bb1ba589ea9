"""The names that columns go by, in order of preference. A name only proposes; the data decides."""

import re
import unicodedata

ROLES = {
    "person": "Person",
    "device": "Device, if a person has several",
    "time": "Time, or start",
    "date": "Date, if apart from the time",
    "end": "End",
    "end_date": "End date, if apart",
    "zone": "Time zone or offset",
    "duration": "Duration",
    "lat": "Latitude, or y",
    "lon": "Longitude, or x",
    "geometry": "Position in one column",
    "north": "North or south, if apart",
    "east": "East or west, if apart",
    "end_lat": "Destination's latitude",
    "end_lon": "Destination's longitude",
    "end_geometry": "Destination in one column",
    "origin": "Origin's stop id",
    "destination": "Destination's stop id",
    "weight": "Weight",
    "tower": "Tower or cell id",
    "area": "Location area code",
    "net": "Network code",
    "mcc": "Country code",
    "accuracy": "Accuracy in metres",
    "visible": "Row is valid",
    "outlier": "Row is an outlier",
    "name": "Tower's name",
    "indoor": "Tower is indoors",
}
POSITION = ("lat", "lon", "geometry", "north", "east")
FAR_END = ("end_lat", "end_lon", "end_geometry")
TOWER_KEY = ("mcc", "net", "area", "tower")
SEVERAL = ("person", "tower")
"""The roles that several columns can have together."""
TOWER_ROLES = (*TOWER_KEY, *POSITION, "name", "indoor")

_NAMES = {
    "person": """person personid userid user uid individuallocalidentifier individualid individual msisdn
        subscriberid subscriber callerid imsi deviceid device participantid participant respondentid
        respondent subjectid subject identifier maid adid advertiserid advertisingid caid useridhash
        userhash hashedid phoneid customerid clientid username usuario idusuario persona idpersona
        utilisateur nutzer pid animalid agentid vehicleid taxiid driverid tracker trackerid
        taglocalidentifier imei caller""",
    "maybe_person": "uuid guid id name trajectoryid trajid trackid tid",
    "device": "devicetag deviceid device imei tagid taglocalidentifier",
    "zone": "timezone tz timezoneoffset tzoffset utcoffset gmtoffset timezonename tzname zonahoraria",
    "time": """timestamp datetime trackedat time timestamputc datetimeutc utctimestamp utcdatetime utctime
        timeutc unixtimestamp unixtime epoch timestampms epochms eventtime eventtimestamp recordedat
        locationat checkintime fechahora datahora zeitstempel horodatage ts t times hora heure uhrzeit zeit
        localtimestamp localdatetime localtime datetimelocal timelocal createdat""",
    "start": """start starttime startedat startdatetime starttimestamp arrival arrivaltime arrivedat begin
        begintime tstart timestart inicio""",
    "date": "date startdate day days fecha datum data dia localdate eventdate calldate",
    "end": """end endtime finishedat endedat leavingdatetime enddatetime endtimestamp departure
        departuretime leftat stoptime tend timeend fin""",
    "end_date": "enddate",
    "duration": "duration dwell dwelltime stayduration duracion",
    "lat": """lat latitude locationlat latitud breitengrad breite latitudee7 gpslat gpslatitude y northing
        ycoord""",
    "lon": """lon lng longitude long locationlong longitud langengrad lange longitudee7 gpslon gpslng
        gpslongitude x easting xcoord""",
    "tower_lat": "celllat towerlat antennalat sitelat celllatitude towerlatitude antennalatitude",
    "tower_lon": """celllng celllon towerlon towerlng antennalon antennalng sitelon celllongitude
        towerlongitude antennalongitude""",
    "geometry": "geometry geom wkt thegeom point latlng latlon coordinates position",
    "weight": "weight timespent visits nvisits visitcount peso count frequency",
    "place": "place placeid venueid venue poi poiid",
    "tower_or_place": "loc locationid location",
    "tower": """tower towerid antennaid antenna callerantenna cellid cell ci cid eci cgi ecgi celltower
        celltowerid btsid bts siteid site antena idantena torre celda""",
    "area": "lac area tac lacid",
    "net": "mnc net",
    "mcc": "mcc",
    "accuracy": "accuracy horizontalaccuracy hacc ha gpsaccuracy accuracymeters locationaccuracy",
    "visible": "visible valid isvalid validfix fixvalid gpsvalid validity valido gultig valide",
    "outlier": """manuallymarkedoutlier algorithmmarkedoutlier importmarkedoutlier outlier isoutlier
        markedoutlier invalid isinvalid""",
    "name": "name towername sitename antennaname nombre label",
    "indoor": "indoor isindoor indoors",
}
NAMES = {role: names.split() for role, names in _NAMES.items()}
KNOWN = {name for names in NAMES.values() for name in names}

_UNIT = re.compile(
    r"(deg|degrees|dd|wgs84|m|meters|metres|ms|s|secs?|seconds|mins?|minutes|h|hours|utc|local)$"
)


def plain(name: str) -> str:
    """A name without its case, accents and punctuation."""
    return re.sub(r"[^a-z0-9]", "", unicodedata.normalize("NFKD", name).lower())


def stem(name: str) -> str:
    """A plain name without a unit, as in `Latitude (deg)` or `duration_min`."""
    if plain(name) in KNOWN:
        return plain(name)
    bare = plain(re.sub(r"[(\[].*", "", name))
    return bare if bare in KNOWN or len(short := _UNIT.sub("", bare)) < 3 else short


def words(name: str) -> list[str]:
    """`VehicleNum`, `vehicle_num` and `Vehicle (num)` alike."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name)
    return [plain(word) for word in re.split(r"[\W_]+", spaced) if plain(word)]


_WORDS = {
    "lat": r"\b(lat|latitude?)\b",
    "lon": r"\b(lon|lng|longitude?)\b|\blong$",
    "geometry": r"\b(geom|geometry|wkt|wkb)\b",
    "tower": r"^(id )?(cell|celda|antenna|antena|tower|torre)( id)?$",
    "duration": r"duration\b",
    "accuracy": r"^(?!.*\b(v|vert|vertical|altitude|speed|bearing|heading|course)\b).*\baccuracy\b",
    "maybe_person": r"^(anon\w*|hashed)? ?(person|user|subscriber|vehicle|veh|taxi|cab|car|truck|bike|card"
    r"|smartcard|device|participant|respondent|member|rider|passenger|tarjeta|msisdn|imsi)"
    r" ?(id|num|number|no|nr|key|hash|code)$",
}
"""What proposes a role among the words of a longer name."""


def named(role: str, columns: list[str]) -> list[str]:
    """The columns whose whole names fit a role, the best first."""
    ranks = {name: rank for rank, name in enumerate(NAMES[role])}
    return sorted((each for each in columns if stem(each) in ranks), key=lambda each: ranks[stem(each)])


def hinted(role: str, columns: list[str]) -> list[str]:
    """The columns with a role's word in their names, as `stop_lat` has."""
    return [each for each in columns if role in _WORDS and re.search(_WORDS[role], " ".join(words(each)))]


def is_id_like(name: str) -> bool:
    return bool(
        re.search(r"(id|hash|key)$|\b(id|no|nr|num|number|plate)\b", " ".join(words(name)))
    ) or name.endswith("#")


_SIDES = (
    "start(ed)?|orig(in|en|em)?|ori|from|pickup|pu|board(ing)?|subida|entry|tapin|depart(ure)?|dep|begin|o|s|1",
    "end(ed)?|dest(ination|ino)?|to|dropoff|do|alight(ing)?|bajada|exit|tapout|arriv(al|e)|arr|stop|d|e|2",
)
_STOP = "station|stop|zone|taz|location|place|stn|dock|terminal|staypoint|paradero|parada|estacion|zona"
_FILLER = f"({_STOP}|centroid|point|trip|[tl]pep|coord(inate|enada)?|gps|co|de|utm|local)*"
_AT_AN_END = {
    "lat": "lat(itude?)?|y|northing",
    "lon": "lng|lon(g|gitude?)?|x|easting",
    "geometry": "geom(etry)?|wkt|point|location|loc|position|coord(inate)?s|latlng|latlon|",
    "stop": f"({_STOP})?(id|code|no|num|number|name)|{_STOP}|",
    "time": "(date)?time|timestamp|at|hora|fechahora|tiempo|",
    "date": "date|fecha",
}


def at_ends(what: str, columns: list[str]) -> tuple[list[str], list[str]]:
    """The columns that give `what` of an origin, and of a destination: `pickup_lat` and `dropoff_lat`."""

    def fitting(side: str) -> list[str]:
        either = f"({side}){_FILLER}({_AT_AN_END[what]})|({_AT_AN_END[what]}){_FILLER}({side})"
        pattern = re.compile(f"{_FILLER}({either})")
        bare = {name: plain(re.sub(r"[(\[].*", "", name)) for name in columns}
        found = [name for name in columns if 1 < len(bare[name]) < 50 and pattern.fullmatch(bare[name])]
        return sorted(found, key=lambda name: not is_id_like(name))

    origins, destinations = map(fitting, _SIDES)
    return origins, [name for name in destinations if name not in origins]
