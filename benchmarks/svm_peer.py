"""scikit-learn as a peer: `LinearSVC` on sublinear TF-IDF of words, character 4-grams and the codes' ancestors."""

import numpy as np
from scipy.sparse import hstack
from sklearn.feature_extraction.text import CountVectorizer, TfidfTransformer
from sklearn.svm import LinearSVC

from patentcat.taxonomy.scheme import NO_SCHEME


def ancestors(patent):
    return [symbol for code in patent.cpc + patent.ipc for symbol in NO_SCHEME.lineage(code)]


def features(cuts):
    """For each cut, its training and its test matrix. Terms are counted once, and each cut drops the unseen."""
    patents = {id(patent): patent for cut in cuts for side in cut for patent in side}
    places, patents = {key: at for at, key in enumerate(patents)}, list(patents.values())
    texts = [f"{patent.title} {patent.abstract}" for patent in patents]
    counts = [CountVectorizer().fit_transform(texts)]
    counts.append(CountVectorizer(analyzer="char_wb", ngram_range=(4, 4)).fit_transform(texts))
    if any(map(ancestors, patents)):
        counts.append(CountVectorizer(analyzer=ancestors).fit_transform(patents))
    for cut in cuts:
        train, held = ([places[id(patent)] for patent in side] for side in cut)
        blocks = []
        for table in counts:
            if len(seen := np.unique(table[train].indices)):
                weigh = TfidfTransformer(sublinear_tf=True).fit(table[train][:, seen])
                blocks.append([weigh.transform(table[rows][:, seen]) for rows in (train, held)])
        yield [hstack(side, format="csr") for side in zip(*blocks, strict=True)]


def predictions(cuts):
    return [
        LinearSVC(random_state=0).fit(known, [patent.labels[0] for patent in train]).predict(held)
        for (train, _), (known, held) in zip(cuts, features(cuts), strict=True)
    ]
