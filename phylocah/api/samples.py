"""The account of each sample's letters, from sequences or from any result of theirs."""

from phylocah.cah.items.pairs import Pairs
from phylocah.errors import PhylocahError
from phylocah.seq.accounts.report import SampleTable, tabulate_samples
from phylocah.seq.distance.sample_pairs import sample_pairs_of
from phylocah.seq.sequences import Sequences


def list_samples(result: object) -> SampleTable:
    """Return the table of `--samples`, as a list of named tuples that `save` can write.

    `result` is `Sequences`, or a tree, distances or clusters that were made from sequences.
    """
    result = getattr(result, "dendrogram", result)
    pairs = result if isinstance(result, Pairs) else getattr(result, "pairs", None)
    samples = measured.samples if (measured := sample_pairs_of(pairs)) else result
    if not isinstance(samples, Sequences):
        raise PhylocahError("reference.no-letters")
    return tabulate_samples(samples, (measured or samples).history.left_out)
