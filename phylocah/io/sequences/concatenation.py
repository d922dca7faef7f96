"""Several genes, a file each: aligned apart, then joined by name into one alignment."""

import warnings
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import accumulate
from pathlib import Path
from typing import NamedTuple, Self

from phylocah.cah.items.history import History, Step
from phylocah.cah.items.matching import loose
from phylocah.cah.items.names import Names, check_names
from phylocah.cah.items.pairs import Items
from phylocah.choices import Align, Undefined
from phylocah.errors import PhylocahError, PhylocahWarning, counted, located, warn
from phylocah.io.outputs import PathLike, check_outputs, write_whole
from phylocah.io.sequences.fasta import fasta_chunks
from phylocah.io.sequences.folders import name_files
from phylocah.io.sequences.headers import name_records, name_specimen, read_species, suggest_naming
from phylocah.io.sequences.records import read_records
from phylocah.io.text import open_text
from phylocah.io.trees.safe_names import make_safe_names
from phylocah.messages import quote_names
from phylocah.runtime import memory
from phylocah.runtime.arrays import Ints
from phylocah.runtime.jit.kernels import repeated
from phylocah.runtime.progress import stage
from phylocah.seq.align.deciding import align_records
from phylocah.seq.alphabets import Alphabet
from phylocah.seq.checks.faults import require_kinship
from phylocah.seq.encoding import MAX_SITES, Record, alphabet_of, encode
from phylocah.seq.letter_counts import Account, count_letters
from phylocah.seq.records import Records
from phylocah.seq.sequences import Sequences

_GENES_IN_A_PARAGRAPH = 20
_NAMED = 10  # taxa in a note


class _Gene(NamedTuple):
    name: str
    label: str  # its file's, for messages
    rows: dict[str, str]  # each taxon's letters
    headers: dict[str, str]
    history: History = History()

    @property
    def sites(self) -> int:
        return max(map(len, self.rows.values()))

    def rename(self, new: Mapping[str, str]) -> "_Gene":
        return self._replace(
            rows={new.get(taxon, taxon): text for taxon, text in self.rows.items()},
            headers={new.get(taxon, taxon): header for taxon, header in self.headers.items()},
        )


@dataclass(frozen=True, repr=False)
class Genes(Items):
    """Genes as they were read, whose items are the taxa."""

    kind = "sequences"
    names: Names
    genes: list[_Gene]
    alphabet: Alphabet
    is_guessed: bool  # the alphabet

    @property
    def holds(self) -> str:
        return self.alphabet.name

    def take(self, rows: Ints) -> Self:
        wanted = set(names := self.names.take(rows))
        kept = [
            gene._replace(rows={taxon: row for taxon, row in gene.rows.items() if taxon in wanted})
            for gene in self.genes
        ]
        return replace(self, names=names, genes=[gene for gene in kept if gene.rows])


def read_genes(files: Sequence[PathLike], naming: str, alphabet: Alphabet | None) -> Genes:
    """Read files with a gene in each, and match their names."""
    if len(files) < 2:
        raise PhylocahError("jobs.one-gene")
    with stage("Reading genes", len(files)) as advance:
        genes = []
        for name, file in zip(name_files(files), files, strict=True):
            genes.append(_read(name, file, naming))
            advance(1)
    genes = _spell_alike(_name_by_specimen(genes) if naming == "species" else genes)
    letters = alphabet or _find_one_alphabet(genes)
    _check_joining(genes)
    return Genes(_list_taxa(genes), genes, letters, alphabet is None)


def join_genes(
    given: Genes, align: Align, undefined: Undefined | None, save_to: PathLike | None
) -> Sequences:
    """Align each gene that needs it, and join them. The partitions are saved beside `save_to`."""
    if save_to is not None:
        check_outputs([_partitions_beside(save_to)], [gene.label for gene in given.genes])
    genes, alphabet = [], None if given.is_guessed else given.alphabet
    with stage("Aligning genes", len(given.genes)) as advance, repeated(len(given.genes)):
        for gene in given.genes:
            genes.append(_align_gene(gene, alphabet, align, undefined))
            advance(1)
    taxa = _list_taxa(genes)
    sequences = encode(_join_rows(genes, taxa), given.alphabet, lambda _: taxa)
    aligned = [gene.name for gene in genes if gene.history.prepared]
    warn(
        "jobs.joined-genes",
        bool(aligned) and "jobs.aligned-genes",
        count=len(genes),
        names=[gene.name for gene in genes],
        sites=sequences.sites,
        aligned=aligned,
    )
    if save_to is not None:
        write_whole(save_to, fasta_chunks(_join_rows(genes, taxa)))
        write_whole(_partitions_beside(save_to), [_write_partitions(genes).encode()])
    texts = ("".join(gene.rows.get(taxon, "") for gene in given.genes).encode() for taxon in taxa)
    account = Account(*count_letters(texts, given.alphabet), sequences.present)
    return replace(sequences, history=_join_histories(genes, set(taxa)), account=account)


def _read(name: str, file: PathLike, naming: str) -> _Gene:
    with open_text(file) as source:
        read = read_records(source, naming == "species")
        records = list(memory.watch(read, lambda record: len(record[1])))
        memory.require(2 * sum(len(text) for _, text in records), "runtime.input-too-large")
        taxa = name_records(naming, [header for header, _ in records])
    rows = {taxon: text for taxon, (_, text) in zip(taxa, records, strict=True)}
    return _Gene(name, source.label, rows, dict(zip(taxa, taxa.headers, strict=True)))


def _name_by_specimen(genes: list[_Gene]) -> list[_Gene]:
    """Where one file has a species several times, name it by its specimens in all the files."""
    species = [{taxon: read_species(gene.headers[taxon]) for taxon in gene.rows} for gene in genes]
    repeated_in = {
        name: gene.label
        for gene, found in zip(genes, species, strict=True)
        for name, times in Counter(found.values()).items()
        if name and times > 1
    }
    renamed = []
    for gene, found in zip(genes, species, strict=True):
        longer = {
            taxon: name_specimen(gene.headers[taxon])
            for taxon, name in found.items()
            if name == taxon and name in repeated_in
        }
        renamed.append(gene.rename(longer))
    for name in sorted(repeated_in):
        specimens = [
            {taxon for taxon, its in zip(gene.rows, found.values(), strict=True) if its == name}
            for gene, found in zip(renamed, species, strict=True)
        ]
        uses = Counter(taxon for taxa in specimens for taxon in taxa)
        if sum(map(bool, specimens)) > 1 and max(uses.values()) == 1:
            with located(repeated_in[name]):
                raise PhylocahError("jobs.several-specimens", name=name)
    return renamed


def _list_taxa(genes: list[_Gene]) -> Names:
    """Return the names, each with its header in the first gene that has it."""
    headers: dict[str, str] = {}
    for gene in genes:
        for taxon in gene.rows:
            headers.setdefault(taxon, gene.headers[taxon])
    names = check_names(headers, len(headers))
    names.headers = list(headers.values())
    return names


def _spell_alike(genes: list[_Gene]) -> list[_Gene]:
    """Take "Homo_sapiens" and "Homo sapiens" as one taxon, unless some file has both."""
    uses = Counter(taxon for gene in genes for taxon in gene.rows)
    keys = {taxon: loose(taxon) for taxon in uses}
    distinct = {
        key
        for gene in genes
        for key, times in Counter(keys[taxon] for taxon in gene.rows).items()
        if times > 1
    }
    usual = {keys[taxon]: taxon for taxon in sorted(uses, key=lambda taxon: (uses[taxon], taxon))}
    spelled = {taxon: taxon if key in distinct else usual[key] for taxon, key in keys.items()}
    if changed := sorted(taxon for taxon in uses if spelled[taxon] != taxon):
        warn("jobs.respelled-taxa", names=changed, usual=[spelled[taxon] for taxon in changed])
    return [gene.rename(spelled) for gene in genes]


def _find_one_alphabet(genes: list[_Gene]) -> Alphabet:
    found = {alphabet_of(list(gene.rows.items())): gene.label for gene in genes}
    if len(found) > 1:
        dna, protein = (found[letters] for letters in sorted(found, key=lambda it: it.name))
        raise PhylocahError("jobs.mixed-genes", dna=dna, protein=protein)
    return next(iter(found))


def _check_joining(genes: list[_Gene]) -> None:
    uses = Counter(taxon for gene in genes for taxon in gene.rows)
    alone = {taxon: gene.name for gene in genes for taxon in gene.rows if uses[taxon] == 1}
    better = suggest_naming([list(gene.headers.values()) for gene in genes]) if alone else None
    naming, taxa = better or ("", [])
    more = 0 < len(taxa) < len(uses) and "jobs.name-otherwise"
    for gene in genes:
        if all(taxon in alone for taxon in gene.rows):
            with located(gene.label):
                raise PhylocahError(
                    "jobs.no-shared-name", more, names=list(gene.rows), naming=naming, taxa=taxa
                )
    if (sites := sum(gene.sites for gene in genes)) > MAX_SITES:
        raise PhylocahError("jobs.too-many-sites", sites=sites, most=MAX_SITES)
    if alone:
        some = ", ".join(f"{quote_names([n])} ({alone[n]})" for n in sorted(alone)[:_NAMED])
        some += ", ..." * (len(alone) > _NAMED)
        warn("jobs.in-one-gene-only", more, some=some, count=len(alone), naming=naming, taxa=taxa)


def _align_gene(
    gene: _Gene, alphabet: Alphabet | None, align: Align, undefined: Undefined | None
) -> _Gene:
    names = check_names(gene.rows, len(gene.rows))
    records = Records.hold(names, list(gene.rows.values()), alphabet)
    with located(gene.label), warnings.catch_warnings(record=True, action="always") as notes:
        aligned = align_records(records, align, undefined, says_why=False)
        strays = require_kinship(aligned.sequences, undefined)
    for note in notes:
        if isinstance(note.message, PhylocahWarning):
            note.message.place = gene.label
        warnings.warn(note.message, stacklevel=2)
    kept = aligned.sequences.without(strays) if strays else aligned.sequences
    rows = {t: aligned.text(k) for k, t in enumerate(aligned.sequences.names) if t not in strays}
    return gene._replace(rows=rows, history=kept.history)


def _join_rows(genes: list[_Gene], taxa: Sequence[str]) -> Iterator[Record]:
    absent = ["-" * gene.sites for gene in genes]
    for taxon in taxa:
        yield taxon, "".join(g.rows.get(taxon, gaps) for g, gaps in zip(genes, absent, strict=True))


def _describe_genes(genes: list[_Gene]) -> str:
    return ", ".join(
        f"{gene.name} ({counted(gene.sites, 'site')}, {len(gene.rows):,} "
        f"{'taxon' if len(gene.rows) == 1 else 'taxa'}"
        f"{', aligned here' if gene.history.prepared else ''})"
        for gene in genes
    )


def _join_histories(genes: list[_Gene], taxa: set[str]) -> History:
    which = f": {_describe_genes(genes)}" if len(genes) <= _GENES_IN_A_PARAGRAPH else ""
    steps = [Step(f"The alignments of {len(genes):,} genes were joined by name{which}")]
    for step, times in Counter(step for gene in genes for step in gene.history.prepared).items():
        done = step.sentence[0].lower() + step.sentence[1:]
        steps.append(Step(f"Beforehand, for {counted(times, 'gene')}, {done}", step.citation))
    left_out = {name: why for gene in genes for name, why in gene.history.left_out.items()}
    return History(tuple(steps), left_out={n: why for n, why in left_out.items() if n not in taxa})


def _partitions_beside(alignment: PathLike) -> Path:
    path = Path(alignment)
    return path.with_suffix(".partitions.nex") if path.suffix else Path("phylocah.partitions.nex")


def _write_partitions(genes: list[_Gene]) -> str:
    """Return a NEXUS block of sets, which leaves each gene's model for IQ-TREE to choose."""
    titles = [gene.name.replace("-", "_") for gene in genes]
    ends = accumulate(gene.sites for gene in genes)
    sets = "".join(
        f"  charset {title} = {end - gene.sites + 1}-{end};\n"
        for title, gene, end in zip(make_safe_names(titles), genes, ends, strict=True)
    )
    return f"#NEXUS\nbegin sets;\n{sets}end;\n"
