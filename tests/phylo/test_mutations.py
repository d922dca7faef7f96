import itertools

import numpy as np
import pytest

import phylocah as pc
from phylocah.phylo.mutations import find_mutations, find_sequences
from tests.phylo.sample_trees import ladder, random_tree

MEANINGS = {"N": "ACGT", "R": "AG", "Y": "CT", "B": "CGT"}


def draw_rows(rng, tree, sites, letters):
    return {name: "".join(rng.choice(list(letters), sites)) for name in tree.names}


def place(tree, rows, **options):
    return find_mutations(tree, pc.read_sequences(rows, align="never", **options))


def list_shortest_histories(tree, column):
    """Try every letter at every node; a history is its set of (node, from, to)."""
    choices = [MEANINGS.get(letter, letter) for letter in column]
    choices += ["ACGT"] * (len(tree.parent) - len(tree))
    branches = list(enumerate(tree.parent[:-1].tolist()))
    histories = [
        {(node, at[above], at[node]) for node, above in branches if at[above] != at[node]}
        for at in itertools.product(*choices)
    ]
    least = min(map(len, histories))
    return [history for history in histories if len(history) == least]


@pytest.mark.parametrize("seed", range(8))
def test_the_history_is_a_shortest_one_and_what_others_lack_is_ambiguous(seed):
    rng = np.random.default_rng(seed)
    tree = random_tree(rng, 5 if seed < 2 else 7, widest=2 if seed < 2 else 5)
    rows = draw_rows(rng, tree, 70, "AAAAAACCCCGGTNRYB")
    found = place(tree, rows, alphabet="dna")
    for site, column in enumerate(zip(*rows.values(), strict=True), 1):
        shortest = list_shortest_histories(tree, column)
        ours = {
            (found.nodes[k], found.before[k], found.after[k]): found.ambiguous[k]
            for k in np.flatnonzero(found.sites == site)
        }
        assert set(ours) in shortest
        assert {change for change in ours if not ours[change]} == set.intersection(*shortest)


def test_the_total_is_the_score_of_phangorn(rscript, tmp_path):
    """The cases share one call, since phangorn takes seconds to load."""
    if not rscript("cat(system.file(package='phangorn'))"):
        pytest.skip("phangorn is not installed")
    cases = [("AAAACCGTN-RY", "DNA", 2), ("AAAACCGTN-RY", "DNA", 40), ("LLLLLEEFPQWYXBZ-", "AA", 6)]
    totals, script = [], ""
    for letters, kind, widest in cases:
        rng, path = np.random.default_rng(widest), tmp_path / f"{widest}.fa"
        tree = random_tree(rng, 90, widest)
        rows = draw_rows(rng, tree, 150, letters)
        path.write_text("".join(f">{name}\n{row}\n" for name, row in rows.items()))
        pc.save(tree, path.with_suffix(".nwk"))
        totals.append(len(place(tree, rows)))
        script += (
            f"cat(phangorn::parsimony(read.tree('{path.with_suffix('.nwk')}'), "
            f"phangorn::read.phyDat('{path}', 'fasta', '{kind}'), 'sankoff'), '');"
        )
    assert totals == list(map(int, rscript(script).split()))


def test_a_deep_tree_has_each_change_where_it_was_made():
    tree = ladder(3000)  # node 3000 + k holds the first k + 2 tips
    rows = {name: "AC" + "GT"[k < 1000] + "AC"[k == 7] for k, name in enumerate(tree.names)}
    found = place(tree, rows)
    assert (found.nodes.tolist(), found.sites.tolist()) == ([7, 3998], [4, 3])
    assert (found.before, found.after, found.ambiguous.any()) == ("AG", "CT", False)


def test_identical_sequences_have_no_mutation():
    assert len(place(ladder(3), dict.fromkeys(("t0", "t1", "t2"), "ACGT"))) == 0


def mutate(text, *sites):
    return "".join("CGTA"["ACGT".index(c)] if k in sites else c for k, c in enumerate(text, 1))


@pytest.mark.parametrize("is_raw", [False, True])
def test_sites_keep_their_numbers_whatever_is_left_out(related, tmp_path, is_raw):
    (base,) = related(1, 600, missing="").values()
    rows = {"a": mutate(base, 5, 150, 300), "b": mutate(base, 450), "c": base, "d": base}
    rows["d"] = base[:200] + "N" * 20 + base[220:]
    options = {"trim_ends": 10, "gaps": "complete", "mask": tmp_path / "mask.bed"}
    options["mask"].write_text(f"{'ref' if is_raw else 'columns'}\t100\t160\n")
    if is_raw:
        rows = {
            name: row[3:250] + "TTTTTT" * (name == "b") + row[250:] for name, row in rows.items()
        }
        options["reference"] = {"ref": base}
    tree = pc.build_tree(rows, method="nj", **options).tree
    sequences = find_sequences(tree)
    found = find_mutations(tree, sequences)
    assert [row[:4] for row in found.rows()][1:] == [
        (300, base[299], mutate(base, 300)[299], "a"),
        (450, base[449], mutate(base, 450)[449], "b"),
    ]
