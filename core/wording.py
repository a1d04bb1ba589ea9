"""Numbers in sentences."""


def counted(number: int, one: str, many: str = "") -> str:
    """`1 tower`, `1,200 towers`; give `many` where adding an s is wrong."""
    return f"{number:,} {one if number == 1 else many or one + 's'}"


def people_counted(number: int) -> str:
    return counted(number, "person", "people")
