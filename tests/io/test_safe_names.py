import random
import re

from phylocah.cah.items.names import MAX_NAME_LENGTH
from phylocah.io.trees.safe_names import make_safe_names


def test_names_stay_recognisable():
    expected = {
        "NC_045512.2": "NC_045512.2",
        "Être humain (cœur)": "Etre_humain_coeur",
        "A/Acre/15093/2010": "A_Acre_15093_2010",
        "Москва": "Moskva",
        "=SUM(A1)": "SUM_A1",
        "--help": "help",
        "???": "item",
    }
    assert make_safe_names(list(expected)) == list(expected.values())


def test_a_plain_name_keeps_itself_in_a_clash():
    assert make_safe_names(["a b", "a_b", "a|b", "a_b_2"]) == ["a_b_3", "a_b", "a_b_4", "a_b_2"]


def test_plain_distinct_and_the_same_in_any_order():
    rng = random.Random(1)
    names = sorted({"".join(rng.choices("aAé _-2'人\n", k=rng.randint(1, 5))) for _ in range(3000)})
    names += ["人" * MAX_NAME_LENGTH, "人" * (MAX_NAME_LENGTH - 1)]
    safe = dict(zip(names, make_safe_names(names), strict=True))
    assert all(re.fullmatch(r"[A-Za-z0-9_.][A-Za-z0-9_.-]*", name) for name in safe.values())
    assert len({name.lower() for name in safe.values()}) == len(names)
    assert max(map(len, safe.values())) <= MAX_NAME_LENGTH
    rng.shuffle(names)
    assert dict(zip(names, make_safe_names(names), strict=True)) == safe
