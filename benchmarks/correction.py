"""How often the corrected shares' intervals hold the true share, and how narrow they are.

python benchmarks/correction.py LABELLED... [--model M] [--size N]

Each file stands for a user's, and its labels for those that the user would give. The skewed
version keeps every positive text and a tenth of the others, as in a well-liked business.
"""

import argparse

import numpy as np

import polaridad
from polaridad import tables
from polaridad.labels import LEVELS, coarsen, label_names
from polaridad.report.correction import Checked, Population, correct
from polaridad.report.tallies import share

LABELS, SAMPLES = LEVELS[3], 2_000


def simulate(title: str, rows: list[Checked], size: int, random: np.random.Generator) -> None:
    def counts(labels: list[str]) -> np.ndarray:
        return np.array([labels.count(label) for label in LABELS])

    truth = counts([row.label for row in rows]) / len(rows)
    said = counts([row.said for row in rows])
    population = Population(said.tolist(), np.mean([row.chances for row in rows], axis=0).tolist())
    worth = size / (1 - size / len(rows))
    corrected, alone = [], []
    for _ in range(SAMPLES):
        sample = [rows[at] for at in random.choice(len(rows), size, replace=False)]
        lines = correct(LABELS, population, sample).shares
        corrected.append(np.transpose([line.corrected for line in lines]))
        alone.append(share(counts([row.label for row in sample]) / size * worth, worth))
    print(f"{title}: true shares {truth.round(2)}, the model's {(said / len(rows)).round(2)}")
    for name, found in [("corrected", corrected), ("sample alone", alone)]:
        _, low, high = np.swapaxes(found, 0, 1)
        covered = 100 * ((low <= truth) & (truth <= high)).mean(axis=0)
        print(f"  {name}: {covered.round(1)}% cover, {(100 * (high - low).mean(0)).round(1)} wide")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="+", help="texts with polarities")
    parser.add_argument("--model", default="accurate")
    parser.add_argument("--size", type=int, nargs="+", default=[100], help="texts checked")
    given = parser.parse_args()
    model, random = polaridad.load(given.model), np.random.default_rng(0)
    print(f"Figures are for {', '.join(LABELS)}.")
    for file in given.files:
        labelled = tables.read_labelled([file], tables.ReadOptions())
        results = model.assess(labelled.texts, 3)
        labels = [coarsen(label, 3) for label in label_names(labelled.labels)]
        rows = list(map(Checked, labels, results.names(), results.probabilities.tolist()))
        skewed = [row for row in rows if row.label == "P" or random.random() < 0.1]
        for size in given.size:
            simulate(f"{file}, {size} checked", rows, size, random)
            simulate(f"{file}, skewed, {size} checked", skewed, size, random)


if __name__ == "__main__":
    main()
