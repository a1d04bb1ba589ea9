"""Numbers in sentences."""


def counted(number: int, one: str, many: str = "") -> str:
    """`1 tower`, `1,200 towers`; give `many` where adding an s is wrong."""
    return f"{number:,} {one if number == 1 else many or one + 's'}"


def people_counted(number: int) -> str:
    return counted(number, "person", "people")


def share_words(share: float) -> str:
    """A share that is not quite none or all is not rounded to either."""
    return "under 1%" if 0 < share < 0.005 else "over 99%" if 0.995 <= share < 1 - 1e-9 else f"{share:.0%}"
