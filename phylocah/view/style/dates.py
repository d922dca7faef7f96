"""Read a column of dates as people and databases write them."""

import re
from calendar import isleap
from collections.abc import Iterable
from datetime import date

from phylocah.errors import warn

_MONTHS = "jan feb mar apr may jun jul aug sep oct nov dec"
_TIME = r"(?:[T ]\d\d?:\d\d.*)?"
_FORMS = (
    # 2014-10-23, 2014/10, 2014, and Nextstrain's 2014-10-XX. 2014.5 is a number.
    rf"(?P<y>\d{{4}})(?:[-/](?P<m>\d\d?|xx)(?:[-/](?P<d>\d\d?|xx){_TIME})?)?",
    # GenBank's 23-Oct-2014 and Oct-2014
    r"(?:(?P<d>\d\d?)[- ])?(?P<m>[a-z]{3})[a-z]*[- ](?P<y>\d{4})",
)
_DECIMAL_YEAR = r"-?\d{3,4}(?:[.,]\d+)?"
_YEAR_LAST = rf"(?P<{{}}>\d\d?)[-/.](?P<{{}}>\d\d?)[-/.](?P<y>\d{{{{4}}}}){_TIME}"


def parse_dates(texts: Iterable[str]) -> dict[str, date]:
    """Return the date of each text that is one; a month or a year stands for its middle.

    The other cells tell whether 03/04/2020 is in March or April. If they cannot, none is a date.
    """
    distinct = set(texts)
    day_first, month_first = (
        {text: day for text in distinct if (day := _parse_date(text, _YEAR_LAST.format(*order)))}
        for order in ("dm", "md")
    )
    if len(day_first) == len(month_first) and day_first != month_first:
        unclear = sorted(text for text in day_first if day_first[text] != month_first.get(text))
        warn("view.unclear-dates", example=unclear[0])
        return {}
    return max(day_first, month_first, key=len)


def read_years(texts: Iterable[str]) -> dict[str, float]:
    """Return the decimal year of each text that is a date or such a year; a day is its noon."""
    distinct = set(texts)
    years = {t: float(t.replace(",", ".")) for t in distinct if re.fullmatch(_DECIMAL_YEAR, t)}
    for text, day in parse_dates(distinct).items():
        years[text] = day.year + (day.timetuple().tm_yday - 0.5) / (365 + isleap(day.year))
    return years


def _parse_date(text: str, year_last: str) -> date | None:
    matches = (re.fullmatch(form, text, re.IGNORECASE) for form in (*_FORMS, year_last))
    if not (found := next(filter(None, matches), None)):
        return None
    year, month, day = int(found["y"]), (found["m"] or "xx").lower(), (found["d"] or "xx").lower()
    try:
        if month == "xx":
            return date(year, 7, 2)
        number = int(month) if month.isdecimal() else _MONTHS.split().index(month) + 1
        return date(year, number, 15 if day == "xx" else int(day))
    except ValueError:
        return None
