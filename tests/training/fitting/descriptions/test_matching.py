"""The topic of a model whose labels do not yet span its categories."""

import random

import pytest

from patentcat.patent import Patent
from patentcat.taxonomy.scheme import NO_SCHEME
from patentcat_training.data.categories import Category
from patentcat_training.data.dataset import Dataset
from patentcat_training.fit import fit
from patentcat_training.recipes.recipe import Recipe

FIELDS = {
    "A43B13/18": "shoe insole upper laces sole heel foam foot runner footwear toe strap sock boot leather",
    "C12N15/11": "gene editing nuclease guide rna sequence protein genome vector expression dna enzyme mutation",
    "G06Q20/40": "payment merchant account transaction card user server token bank purchase customer wallet",
}


def strangers(count, seed):
    rng, codes = random.Random(seed), list(FIELDS) * count
    texts = [rng.sample(FIELDS[code].split(), 10) for code in codes[:count]]
    return [Patent(title=" ".join(t[:3]), abstract=" ".join(t), cpc=(c,)) for t, c in zip(texts, codes, strict=False)]


def unlabelled(patents):
    return [patent._replace(labels=None) for patent in patents]


def off_topic(patents, names, *batches):
    model = fit(Dataset.of(patents, NO_SCHEME, described=list(map(Category, names))), Recipe.read("fast"))
    return [model.predict(batch).off_topic.mean() for batch in batches]


NAMES = "battery", "solar", "wind"


def test_a_mostly_off_topic_export_does_not_teach_the_topic(invent):
    far = strangers(180, 1)
    caught, refused = off_topic(unlabelled(invent(60)) + far, NAMES, far, invent(90, seed=3))
    assert caught > 0.9 and refused < 0.05


@pytest.mark.parametrize("count", [12, 60])
def test_a_further_export_is_set_aside_while_a_category_lacks_labels(invent, count):
    far = strangers(count, 1)
    caught, refused = off_topic(invent(30) + far, (*NAMES, "fuel cell"), far, invent(90, seed=3))
    assert caught > 0.9 and refused < 0.05


def test_a_category_with_no_labels_keeps_its_patents(invent):
    patents = [patent if patent.labels == ("wind",) else patent._replace(labels=None) for patent in invent(90)]
    assert off_topic(patents + strangers(60, 1), NAMES, invent(90, seed=3))[0] < 0.05


def test_the_pool_is_the_topic_where_a_category_says_nothing(invent):
    far = strangers(60, 1)
    assert off_topic(invent(60) + far, (*NAMES, "category 4"), far) == [0]
