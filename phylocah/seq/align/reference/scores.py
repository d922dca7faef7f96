"""What an alignment of two close genomes gains and pays."""

from phylocah.runtime.jit.kernels import helper
from phylocah.seq.alphabets import MISSING

MATCH = 2
MISMATCH = -4
# A gap of n letters costs OPEN + n. Two short gaps cost more than three substitutions, so a few
# substitutions side by side stay what they are.
OPEN = 9
# A run of N is often of the wrong length, so a gap that is needed near one belongs there.
OPEN_BESIDE_MISSING = 3
# Passing over any number of letters of both genomes: a long gap, or stretches that are unrelated,
# whose letters must not be compared.
JUMP = 44
# For reaching the end of either genome, so that one substitution in the last letters counts.
# Several are more often a primer or an adapter, and are left unplaced.
END_BONUS = 5


@helper
def pair_score(one: int, other: int) -> int:
    if one == MISSING or other == MISSING:
        return 0
    return MATCH if one == other else MISMATCH
