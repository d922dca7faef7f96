"""Several genes, a file each: aligned apart, then joined by name into one alignment."""

import tempfile
import warnings
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import accumulate
from pathlib import Path
from typing import Any, NamedTuple

from phylocah.cah.items.history import History, Step
from phylocah.cah.items.matching import loose
from phylocah.cah.items.names import Names, checked_names
from phylocah.cah.items.pairs import Screen
from phylocah.choices import Naming
from phylocah.errors import PhylocahError, chosen, counted, located, one_among, quoted, warn
from phylocah.io.outputs import PathLike, check_outputs, write_whole
from phylocah.io.sequences.fasta import fasta_chunks
from phylocah.io.sequences.folders import files_among, names_of_files
from phylocah.io.sequences.headers import name_records, species_of, specimen_of
from phylocah.io.sequences.reader import sequences_in
from phylocah.io.sequences.records import read_records
from phylocah.io.text import opened
from phylocah.io.trees.safe_names import safe_names
from phylocah.runtime import memory
from phylocah.runtime.arrays import Ints
from phylocah.runtime.jit.kernels import repeated
from phylocah.runtime.progress import stage
from phylocah.seq.align.job import Raw
from phylocah.seq.alphabets import ALPHABETS, Alphabet
from phylocah.seq.encoding import MAX_SITES, Record, alphabet_of, encode
from phylocah.seq.sequences import Sequences

_GENES_IN_A_PARAGRAPH = 20


class _Gene(NamedTuple):
    name: str
    label: str  # its file's, for messages
    rows: dict[str, str]  # each taxon's letters
    headers: dict[str, str]
    history: History = History()

    @property
    def sites(self) -> int:
        return max(map(len, self.rows.values()))

    def renamed(self, new: Mapping[str, str]) -> "_Gene":
        return self._replace(
            rows={new.get(taxon, taxon): text for taxon, text in self.rows.items()},
            headers={new.get(taxon, taxon): header for taxon, header in self.headers.items()},
        )


def concatenated(
    paths: Sequence[PathLike],
    screen: Screen,
    alphabet: str | None = None,
    names: str = "auto",
    save_alignment: PathLike | None = None,
    choose: Callable[[Names], Ints] | None = None,
    **aligning: Any,
) -> Sequences:
    """Join files or a folder of genes. `aligning` has more options of `sequences_in`, for each."""
    naming, files = one_among(names, Naming, "kind of names"), files_among(paths)
    if len(files) < 2:
        raise PhylocahError("--concatenate joins several files; give a file for each gene")
    if save_alignment is not None:
        inputs = [file for file in files if not hasattr(file, "readline")]
        check_outputs([save_alignment, _partitions_beside(save_alignment)], inputs)
    with stage("Reading genes", len(files)) as advance:
        genes = []
        for name, file in zip(names_of_files(files), files, strict=True):
            genes.append(_read(name, file, naming))
            advance(1)
    genes = _spelled_alike(_by_specimen(genes) if naming == "species" else genes)
    letters = _one_alphabet(genes) if alphabet is None else chosen(alphabet, ALPHABETS, "alphabet")
    uses = Counter(taxon for gene in genes for taxon in gene.rows)
    _check_joining(genes, uses, naming)
    if choose:
        genes = _of_the_chosen(genes, choose)
    screen(Raw(_taxa(genes), letters))

    with stage("Aligning genes", len(genes)) as advance, repeated(len(genes)):
        for place, gene in enumerate(genes):
            genes[place] = _aligned(gene, alphabet, aligning)
            advance(1)
    taxa = _taxa(genes)
    sequences = encode(_joined_rows(genes, taxa), letters, lambda _: taxa)
    warn(f"joined {len(genes):,} genes: {_listed(genes)}")
    if save_alignment is not None:
        write_whole(save_alignment, fasta_chunks(_joined_rows(genes, taxa)))
        write_whole(_partitions_beside(save_alignment), [_partitions(genes).encode()])
    return replace(sequences, history=_history(genes, set(taxa)))


def _read(name: str, file: PathLike, naming: Naming) -> _Gene:
    with opened(file) as source:
        read = read_records(source, naming == "species")
        records = list(memory.watch(read, lambda record: len(record[1])))
        memory.require(2 * sum(len(text) for _, text in records), "runtime.input-too-large")
        taxa = name_records(naming, [header for header, _ in records])
    rows = {taxon: text for taxon, (_, text) in zip(taxa, records, strict=True)}
    return _Gene(name, source.label, rows, dict(zip(taxa, taxa.headers, strict=True)))


def _by_specimen(genes: list[_Gene]) -> list[_Gene]:
    """Where one file has a species several times, name it by its specimens in all the files."""
    species = [{taxon: species_of(gene.headers[taxon]) for taxon in gene.rows} for gene in genes]
    repeated_in = {
        name: gene.label
        for gene, found in zip(genes, species, strict=True)
        for name, times in Counter(found.values()).items()
        if name and times > 1
    }
    renamed = []
    for gene, found in zip(genes, species, strict=True):
        longer = {
            taxon: specimen_of(gene.headers[taxon])
            for taxon, name in found.items()
            if name == taxon and name in repeated_in
        }
        renamed.append(gene.renamed(longer))
    for name in sorted(repeated_in):
        specimens = [
            {taxon for taxon, its in zip(gene.rows, found.values(), strict=True) if its == name}
            for gene, found in zip(renamed, species, strict=True)
        ]
        uses = Counter(taxon for taxa in specimens for taxon in taxa)
        if sum(map(bool, specimens)) > 1 and max(uses.values()) == 1:
            with located(repeated_in[name]):
                raise PhylocahError(
                    f"it has several records of {quoted([name])}, and nothing tells which goes "
                    "with those of the other files; keep one record of each species in each file, "
                    "or give each specimen one name in all the files"
                )
    return renamed


def _taxa(genes: list[_Gene]) -> Names:
    """Return the names, each with its header in the first gene that has it."""
    headers: dict[str, str] = {}
    for gene in genes:
        for taxon in gene.rows:
            headers.setdefault(taxon, gene.headers[taxon])
    names = checked_names(headers, len(headers))
    names.headers = list(headers.values())
    return names


def _of_the_chosen(genes: list[_Gene], choose: Callable[[Names], Ints]) -> list[_Gene]:
    names = _taxa(genes)
    wanted = set(names.take(choose(names)))
    kept = [g._replace(rows={t: text for t, text in g.rows.items() if t in wanted}) for g in genes]
    return [gene for gene in kept if gene.rows]


def _spelled_alike(genes: list[_Gene]) -> list[_Gene]:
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
        others = quoted(spelled[taxon] for taxon in changed)
        warn(f"took {quoted(changed)} for {others}, as other files spell it")
    return [gene.renamed(spelled) for gene in genes]


def _one_alphabet(genes: list[_Gene]) -> Alphabet:
    found = {alphabet_of(list(gene.rows.items())): gene.label for gene in genes}
    if len(found) > 1:
        holds = " but ".join(f"{label} holds {letters.title}" for letters, label in found.items())
        raise PhylocahError(f"{holds}; join genes of one kind only")
    return next(iter(found))


def _check_joining(genes: list[_Gene], uses: Counter[str], naming: Naming) -> None:
    for gene in genes:
        if all(uses[taxon] == 1 for taxon in gene.rows):
            advice = "" if naming == "species" else ", or use --names species"
            with located(gene.label):
                raise PhylocahError(
                    f"none of its names ({quoted(gene.rows, 3)}) is in another file, so it cannot "
                    f"be joined; give each taxon one name in all the files{advice}"
                )
    if (sites := sum(gene.sites for gene in genes)) > MAX_SITES:
        raise PhylocahError(f"the genes have {sites:,} sites; join {MAX_SITES:,} at most")
    alone = sorted(
        f"{quoted([taxon])} in {gene.name}"
        for gene in genes
        for taxon in gene.rows
        if uses[taxon] == 1
    )
    if alone:
        warn(f"{counted(len(alone), 'name')} found in one file only: {', '.join(alone)}")


def _aligned(gene: _Gene, alphabet: str | None, aligning: dict[str, Any]) -> _Gene:
    """Align a gene if it needs it. Its rows go through a file, which keeps ambiguous letters."""
    with (
        located(gene.label),
        tempfile.TemporaryDirectory(prefix="phylocah-") as folder,
        warnings.catch_warnings(record=True, action="always") as notes,
    ):
        saved = Path(folder, "gene.fasta")
        result = sequences_in(gene.rows, lambda _: None, alphabet, save_alignment=saved, **aligning)
        texts = saved.read_bytes().splitlines()[1::2]
    for note in notes:
        if not str(note.message).startswith("aligned the sequences"):  # the list of genes says so
            warnings.warn(f"{gene.label}: {note.message}", note.category, stacklevel=2)
    rows = {taxon: text.decode() for taxon, text in zip(result.names, texts, strict=True)}
    return gene._replace(rows=rows, history=result.history)


def _joined_rows(genes: list[_Gene], taxa: Sequence[str]) -> Iterator[Record]:
    absent = ["-" * gene.sites for gene in genes]
    for taxon in taxa:
        yield taxon, "".join(g.rows.get(taxon, gaps) for g, gaps in zip(genes, absent, strict=True))


def _listed(genes: list[_Gene]) -> str:
    return ", ".join(
        f"{gene.name} ({counted(gene.sites, 'site')}, {len(gene.rows):,} "
        f"{'taxon' if len(gene.rows) == 1 else 'taxa'}"
        f"{', aligned here' if gene.history.prepared else ''})"
        for gene in genes
    )


def _history(genes: list[_Gene], taxa: set[str]) -> History:
    which = f": {_listed(genes)}" if len(genes) <= _GENES_IN_A_PARAGRAPH else ""
    steps = [Step(f"The alignments of {len(genes):,} genes were joined by name{which}")]
    for step, times in Counter(step for gene in genes for step in gene.history.prepared).items():
        done = step.sentence[0].lower() + step.sentence[1:]
        steps.append(Step(f"Beforehand, for {counted(times, 'gene')}, {done}", step.citation))
    left_out = {name: why for gene in genes for name, why in gene.history.left_out.items()}
    return History(tuple(steps), left_out={n: why for n, why in left_out.items() if n not in taxa})


def _partitions_beside(alignment: PathLike) -> Path:
    path = Path(alignment)
    return path.with_suffix(".partitions.nex") if path.suffix else Path("phylocah.partitions.nex")


def _partitions(genes: list[_Gene]) -> str:
    """Return a NEXUS block of sets, which leaves each gene's model for IQ-TREE to choose."""
    titles = [gene.name.replace("-", "_") for gene in genes]
    ends = accumulate(gene.sites for gene in genes)
    sets = "".join(
        f"  charset {title} = {end - gene.sites + 1}-{end};\n"
        for title, gene, end in zip(safe_names(titles), genes, ends, strict=True)
    )
    return f"#NEXUS\nbegin sets;\n{sets}end;\n"
