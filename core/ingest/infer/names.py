"""The names that columns go by, in order of preference."""

import re
import unicodedata

ROLES = {
    "person": "Person",
    "time": "Time, or start",
    "date": "Date, if apart from the time",
    "end": "End",
    "end_date": "End date, if apart",
    "duration": "Duration",
    "lat": "Latitude, or y",
    "lon": "Longitude, or x",
    "geometry": "Position in one column",
    "weight": "Weight",
    "tower": "Tower or cell id",
    "area": "Location area code",
    "net": "Network code",
    "mcc": "Country code",
    "accuracy": "Accuracy in metres",
    "visible": "Row is valid",
    "outlier": "Row is an outlier",
}

_NAMES = {
    "person": """person personid userid user uid individuallocalidentifier individualid individual msisdn
        subscriberid subscriber callerid imsi deviceid device participantid participant respondentid
        respondent subjectid subject identifier maid adid advertiserid advertisingid caid useridhash
        userhash hashedid phoneid customerid clientid username usuario idusuario persona idpersona
        utilisateur nutzer pid animalid agentid vehicleid taxiid driverid tracker trackerid
        taglocalidentifier imei caller""",
    "maybe_person": "id name trajectoryid trajid trackid tid",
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


def named(role: str, columns: list[str]) -> list[str]:
    """The columns whose names fit a role, the best first."""
    ranks = {name: rank for rank, name in enumerate(NAMES[role])}
    return sorted((each for each in columns if stem(each) in ranks), key=lambda each: ranks[stem(each)])
