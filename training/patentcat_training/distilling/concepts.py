"""Clusters of the words' vectors, and each word's nearest few."""

import numpy as np
from sklearn.cluster import KMeans
from sklearn.preprocessing import normalize

from patentcat.kernels.arrays import Floats, Ints

_CLUSTERED, _WORDS_PER_CONCEPT, _NEAREST = 16_384, 8, 4
"""Only the commonest words shape the clusters."""


def concepts_of(vectors: Floats, counts: Ints) -> tuple[Ints, Floats]:
    """[word, place]: the concepts, and weights above zero that grow with nearness and with the word's rarity."""
    unit = normalize(vectors)
    common = unit[:_CLUSTERED]
    clusters = KMeans(max(len(common) // _WORDS_PER_CONCEPT, _NEAREST), init="random", n_init=1, random_state=0)
    cosines = unit @ normalize(clusters.fit(common).cluster_centers_).T
    nearest = np.argpartition(cosines, -_NEAREST, axis=1)[:, -_NEAREST:]
    idf = np.log1p(counts.sum() / (8 * counts + 800))
    weights = np.take_along_axis(cosines, nearest, 1).clip(0.1) ** 2 * idf[:, None]
    return nearest.astype(np.uint16), weights.astype(np.float16).astype(np.float32)  # Rounded, they compress.
