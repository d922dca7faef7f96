"""Merge sequences into ever larger aligned groups, and write the rows of the last."""

import numpy as np
from numpy.typing import NDArray

from phylocah.runtime.arrays import Bytes, Floats, Ints
from phylocah.runtime.progress import Advance, stage
from phylocah.seq.align.progressive.guide import Guide, guide_by_alignment, guide_by_kmers
from phylocah.seq.align.progressive.paths import find_band, find_path
from phylocah.seq.align.progressive.profiles import Profile, join_profiles
from phylocah.seq.alphabets import Alphabet
from phylocah.seq.checks.relatedness import letter_odds

_STEPS_A_LETTER = 100


def align_progressively(texts: list[bytes], alphabet: Alphabet) -> list[bytes]:
    """Put gaps in two or more texts, none of which is empty.

    K-mers say little of distant sequences, so a first alignment only guides a second.
    """
    sequences = list(map(alphabet.encode, texts))
    scores = np.log(letter_odds(alphabet))
    with stage("Aligning", 2 * (len(texts) - 1)) as advance:
        columns = _find_columns(sequences, guide_by_kmers(sequences, alphabet), scores, advance)
        guide = guide_by_alignment(_write_rows(texts, columns), alphabet)
        return _write_rows(texts, _find_columns(sequences, guide, scores, advance))


def _find_columns(
    sequences: list[Bytes], guide: Guide, scores: Floats, advance: Advance
) -> list[NDArray[np.int32]]:
    """Return the column of each letter of each sequence."""
    count, steps = len(sequences), _STEPS_A_LETTER * sum(map(len, sequences))
    merges = _list_depth_first(guide)  # so that few profiles are held at a time
    profiles: dict[int, Profile] = {}
    columns: dict[int, NDArray[np.int32]] = {}  # of each group, in the group that it went into
    for new, pair in reversed(merges):
        two = [
            Profile.of(sequences[old], len(scores)) if old < count else profiles.pop(old)
            for old in pair
        ]
        places = _align_profiles(two[0], two[1], scores, steps)
        profiles[new] = join_profiles(two, places)
        columns |= {old: own.astype(np.int32) for old, own in zip(pair, places, strict=True)}
        advance(1)
    for new, pair in merges[1:]:
        final = columns.pop(new)
        columns |= {old: final[columns[old]] for old in pair}
    return [columns[row] for row in range(count)]


def _list_depth_first(guide: Guide) -> list[tuple[int, list[int]]]:
    """Return each merge's group and its two parts, from the last merge down."""
    count = len(guide) + 1
    merges, waiting = [], [2 * count - 2]
    while waiting:
        if (group := waiting.pop()) >= count:
            merges.append((group, guide[group - count]))
            waiting += guide[group - count]
    return merges


def _align_profiles(first: Profile, second: Profile, scores: Floats, steps: int) -> list[Ints]:
    one, other = first.describe(), second.describe()
    lows, highs = find_band.sized(steps)(one, other)
    places = find_path.sized(steps)(one, other, scores @ other.letters, lows, highs)
    start = min(own[0] for own in places)
    return [own - start for own in places]


def _write_rows(texts: list[bytes], columns: list[NDArray[np.int32]]) -> list[bytes]:
    rows = np.full((len(texts), 1 + max(own[-1] for own in columns)), ord("-"), dtype=np.uint8)
    for row, own, text in zip(rows, columns, texts, strict=True):
        row[own] = np.frombuffer(text, np.uint8)
    return [row.tobytes() for row in rows]
