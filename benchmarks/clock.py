"""Count how often the advice against UPGMA is given, with a clock and without."""

import numpy as np

import phylocah as pc
from phylocah.phylo.clock import question_clock

RUNS = 40


def simulated(tips: int, sites: int, depth: float, spread: float, seed: int) -> dict[str, str]:
    """Evolve DNA down a Yule tree. Sites have gamma rates, and branches log-normal ones."""
    random = np.random.default_rng(seed)
    rates = random.gamma(0.7, 1 / 0.7, sites)
    waits = random.exponential(1 / np.arange(2, tips + 1))
    lineages, speeds = [random.integers(4, size=sites)], [1.0]
    for wait in waits * depth / waits.sum():
        lineages.append(lineages[parent := random.integers(len(lineages))].copy())
        speeds.append(0.0)
        speeds[parent], speeds[-1] = random.lognormal(-(spread**2) / 2, spread, 2)
        for bases, speed in zip(lineages, speeds, strict=True):
            hit = random.random(sites) < -np.expm1(-4 / 3 * wait * speed * rates)
            bases[hit] = random.integers(4, size=hit.sum())
    return {f"s{k}": "".join(np.array(list("ACGT"))[bases]) for k, bases in enumerate(lineages)}


def speaks(tips: int, sites: int, depth: float, spread: float, seed: int) -> bool:
    sequences = pc.read_sequences(simulated(tips, sites, depth, spread, seed), align="never")
    return question_clock(pc.build_tree(sequences)) is not None


def main() -> None:
    print("| tips, sites, depth | clock | rates spread by 0.3 | by 0.6 |\n|---|---|---|---|")
    for shape in [
        (8, 300, 0.1),
        (20, 1000, 0.02),
        (20, 1000, 0.3),
        (50, 3000, 0.15),
        (150, 1000, 0.1),
    ]:
        counts = (
            sum(speaks(*shape, s, 1000 + seed) for seed in range(RUNS)) for s in (0, 0.3, 0.6)
        )
        print(
            f"| {shape[0]}, {shape[1]:,}, {shape[2]} | {' | '.join(map(str, counts))} |", flush=True
        )


if __name__ == "__main__":
    main()
