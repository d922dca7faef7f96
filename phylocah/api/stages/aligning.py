"""Make items comparable: align and mask records, join genes, or sketch genomes."""

from collections.abc import Iterator
from dataclasses import replace
from typing import TYPE_CHECKING

from phylocah.api.request.request import Request
from phylocah.cah.items.pairs import Items, Pairs
from phylocah.errors import PhylocahError
from phylocah.io.outputs import PathLike, write_whole
from phylocah.runtime.memory import in_bytes
from phylocah.runtime.progress import stage
from phylocah.seq.accounts.report import note_doubts
from phylocah.seq.align.plan import Aligned
from phylocah.seq.masks import Masking
from phylocah.seq.records import Records
from phylocah.seq.samples import Samples

if TYPE_CHECKING:
    from phylocah.seq.encoding import Record


def align_items(items: Items, request: Request) -> Aligned | Items:
    """Return the alignment of records, or whatever other items are compared as."""
    if isinstance(items, Pairs | Samples):
        return items
    if isinstance(items, Records):
        from phylocah.seq.align.deciding import align_records, must_align

        if must_align(items, request.align):
            _find_masking(items, request).check_before_aligning()
        aligned = align_records(items, request.align, request.undefined)
        if request.save_alignment:
            _save_alignment(aligned, request.save_alignment)
        return aligned
    from phylocah.io.genomes import GenomeList, sketch_genomes
    from phylocah.io.sequences.concatenation import Genes, join_genes

    if isinstance(items, GenomeList):
        return _carry_history(items, sketch_genomes(items, request.kmer_size, request.sketch_size))
    assert isinstance(items, Genes)
    joined = join_genes(items, request.align, request.undefined, request.save_alignment)
    note_doubts(joined)
    return _carry_history(items, joined)


def mask_items(aligned: Aligned | Items, given: Items, request: Request) -> Items:
    """Leave out of an alignment of the `given` records the sites that the user distrusts."""
    if isinstance(aligned, Items):
        return aligned
    assert isinstance(given, Records)
    sequences = _find_masking(given, request).apply(aligned)
    note_doubts(sequences)
    return _carry_history(given, sequences)


def _find_masking(records: Records, request: Request) -> Masking:
    return Masking(
        records.mask,
        request.trim_ends,
        records.reference,
        records.numbering,
        as_they_stand=request.align == "never",
    )


def _carry_history(given: Items, made: Samples) -> Samples:
    before, after = given.history, made.history
    return made.with_history(
        replace(
            after,
            prepared=(*before.prepared, *after.prepared),
            options={**before.options, **after.options},
            usual_model=(not after.prepared and before.usual_model) or after.usual_model,
        )
    )


def _save_alignment(aligned: Aligned, path: PathLike) -> None:
    from phylocah.io.sequences.fasta import fasta_chunks
    from phylocah.io.text import MAX_BYTES

    headers = aligned.sequences.names.headers
    if (size := len(headers) * len(aligned.text(0))) > MAX_BYTES:
        raise PhylocahError("jobs.alignment-too-large", size=in_bytes(size))

    def rows() -> Iterator["Record"]:
        with stage("Saving the alignment", len(headers)) as advance:
            for row, header in enumerate(headers):
                yield header, aligned.text(row)
                advance(1)

    write_whole(path, fasta_chunks(rows()))
