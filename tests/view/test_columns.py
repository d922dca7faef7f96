from datetime import date

import pytest

from phylocah.errors import PhylocahWarning
from phylocah.view.style.captions import Captions
from phylocah.view.style.columns import (
    NO_VALUE,
    OTHER,
    Symbol,
    make_scale,
    order_values,
    pick_column,
)
from phylocah.view.style.dates import parse_dates
from phylocah.view.style.palette import COLOURS


@pytest.mark.parametrize(
    ("kind", "rising"),
    [
        ("numbers", ["-1", "2", "10", "1e3"]),
        ("numbers", ["0,5", "2,25", "10"]),
        ("numbers", ["2014", "2014.5", "2015"]),
        ("dates", ["2013", "2014-02", "2014-3-1", "2014-10-XX", "2014/10/23", "2015-01-01 08:30"]),
        ("dates", ["25-OCT-2020", "Feb-2021", "1 April 2021"]),
        ("dates", ["02/01/2020", "13/01/2020", "01/02/2020"]),
        ("dates", ["01/02/2020", "01/13/2020", "02/01/2020"]),
    ],
)
def test_dates_and_numbers_are_put_in_order(kind, rising):
    found, places = order_values([*reversed(rising), "", "NA", "unknown"])
    assert (found, list(places)) == (kind, rising)


@pytest.mark.parametrize("values", [["ICU", "A", "3"], ["4.1", "4.2.1", "4.3.3"], ["01", "75"], []])
def test_anything_else_is_categories(values):
    assert order_values(values) == ("categories", {})


def test_a_date_that_reads_two_ways_is_not_guessed():
    with pytest.warns(PhylocahWarning, match="'01/02/2020' may start with the day or"):
        assert parse_dates(["01/02/2020", "03/03/2020"]) == {}
    assert parse_dates(["03/03/2020", "2020-02-30"]) == {"03/03/2020": date(2020, 3, 3)}


def test_many_dates_darken_steadily_and_none_turns_grey():
    days = [date.fromordinal(735_000 + 3 * k).isoformat() for k in range(61)]
    scale = make_scale([*days, "?", "", "pending"], Captions())
    light = [sum(bytes.fromhex(scale.symbols[day].colour[1:])) for day in days]
    assert light[::15] == sorted(set(light[::15]), reverse=True)
    assert sorted(scale.ticks) == [(0, days[0]), (0.5, days[30]), (1, days[60])]
    assert scale.legend == [(OTHER, "pending (1)"), (NO_VALUE, "no value (2)")]


def test_the_middle_of_a_key_of_years_is_a_year():
    scale = make_scale(map(str, range(2005, 2021)), Captions())
    assert sorted(scale.ticks) == [(0, "2005"), (7 / 15, "2012"), (1, "2020")]
    shares = make_scale(["0", "1", *(f"0.{k}" for k in range(1, 10))], Captions())
    assert (0.5, "0.5") in shares.ticks


def test_a_few_numbers_are_listed_with_a_colour_each():
    scale = make_scale(["2371", "8", "5", "8"], Captions())
    assert [title for _, title in scale.legend] == ["5 (1)", "8 (2)", "2371 (1)"]
    assert len({symbol for symbol, _ in scale.legend}) == 3


@pytest.mark.parametrize("values", ["abcdefghi", "123"])
def test_two_like_columns_share_no_colour(values):
    first = make_scale(values, Captions())
    second = make_scale(values, Captions(), [first])
    assert not {first.symbols[v].colour for v in values} & {
        second.symbols[v].colour for v in values
    }


def test_the_first_column_with_a_few_groups_is_picked_and_never_a_unique_one():
    names = [str(k) for k in range(200)]
    columns = {
        title: {name: f"v{int(name) % count}" for name in names}
        for title, count in {"id": 200, "study": 1, "patient": 100, "ward": 5, "sex": 2}.items()
    }
    assert pick_column(columns, names) == ["ward"]
    assert pick_column({"id": columns["id"]}, names) == []


@pytest.mark.parametrize("title", ["cluster", "cluster_12", "Cluster ID", "ST", "serotype", "age"])
def test_numbers_of_clusters_are_categories(title):
    scale = make_scale(map(str, range(1, 20)), Captions(), title=title)
    assert scale.kind == ("numbers" if title == "age" else "categories")


@pytest.mark.parametrize("shapes", [True, False])
def test_the_commonest_values_have_the_first_colours_and_no_two_look_alike(shapes):
    scale = make_scale([*"abcdefghijkl", *"zzzyy"], Captions(), shapes=shapes)
    assert [scale.symbols[value] for value in "zy"] == list(map(Symbol, COLOURS[:2]))
    assert len({symbol if shapes else symbol.colour for symbol, _ in scale.legend}) == 14
    assert [title[0] for _, title in scale.legend] == [*"abcdefghijklyz"]
