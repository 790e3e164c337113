import random
import zipfile
from pathlib import Path
from types import SimpleNamespace

import pytest
from hypothesis import settings

from patentcat.patent import Patent

pytest_plugins = ["tests.serving"]
settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=60)
settings.load_profile("seeded")

TOPICS = {
    "battery": ("cathode anode electrolyte lithium separator charging cell electrode", "H01M", (4, 10, 50)),
    "solar": ("photovoltaic sunlight panel wafer junction tracker inverter module", "H02S", (20, 30, 40)),
    "wind": ("rotor blade nacelle tower turbine pitch yaw gearbox", "F03D", (1, 7, 13)),
}
FILLER = "system control housing sensor power energy output signal unit assembly frame support layer surface"


@pytest.fixture(scope="session")
def real_data():
    """The folder of real patents, which is not part of the repository."""
    folder = Path(__file__).parents[2] / "shared" / "data"
    if not folder.is_dir():
        pytest.skip("the real patents in ../shared/data are not here")
    return folder


@pytest.fixture(scope="session", autouse=True)
def own_folders(tmp_path_factory):
    """Keep the tests away from the user's installed scheme and cached vectors."""
    home = tmp_path_factory.mktemp("home")
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("platformdirs.user_data_path", lambda name: home / "data" / name)
        patch.setattr("platformdirs.user_cache_path", lambda name: home / "cache" / name)
        yield


@pytest.fixture(scope="session")
def scheme_file(tmp_path_factory):
    """A title list in the publisher's format, with made-up titles and hierarchy, for the topics' subclasses."""
    lines = []
    for words, subclass, groups in TOPICS.values():
        words = words.split()
        lines += [f"{subclass[:1]}\t\tSECTION", f"{subclass[:3]}\t\tCLASS", f"{subclass}\t\t{words[0].upper()}"]
        for group, word in zip(groups, words[1:], strict=False):
            lines.append(f"{subclass}{group}/00\t0\t{word} (see A01B1/00 (hoes))")
            lines += [f"{subclass}{group}/{n:02}\t{1 + n // 2 % 3}\t{{{words[n % 7]}}} parts" for n in range(6, 30, 2)]
    path = tmp_path_factory.mktemp("scheme") / "CPCTitleList202001.zip"
    with zipfile.ZipFile(path, "w") as archive:
        archive.writestr("cpc-section.txt", "\n".join(lines))
    return path


@pytest.fixture(scope="session")
def invent():
    """`invent(count, seed)` gives labelled patents on three topics, with a few words of another topic as noise."""

    def patents(count, seed=0, *, most_labels=1):
        rng, names = random.Random(seed), list(TOPICS)
        made = []
        for number in range(count):
            labels = dict.fromkeys([names[number % 3], *rng.sample(names, rng.randrange(most_labels))])
            words = [word for label in labels for word in rng.choices(TOPICS[label][0].split(), k=6)]
            words += rng.choices(TOPICS[rng.choice(names)][0].split(), k=2) + rng.choices(FILLER.split(), k=12)
            codes = [
                f"{TOPICS[label][1]}{rng.choice(TOPICS[label][2])}/{rng.randrange(2, 40, 2):02}"
                for label in labels
                for _ in range(rng.randrange(1, 4))
            ]
            fields = {
                "id": f"XX{seed}{number:05}A1",
                "title": f"{words[0]} {words[-1]}".capitalize(),
                "abstract": " ".join(rng.sample(words, len(words))),
                "cpc": [*codes, "Y02E10/00"],
                "ipc": codes[:2],
                "labels": list(labels),
            }
            made.append(Patent.from_fields(fields))
        return made

    return patents


@pytest.fixture(scope="session")
def train_on():
    """`train_on(patents, recipe)` gives a `model` named `energy`, and its `held_out` predictions."""
    from patentcat.taxonomy.scheme import NO_SCHEME
    from patentcat_training.cross_validation import cross_validate
    from patentcat_training.data.dataset import Dataset
    from patentcat_training.evaluation.scores import score
    from patentcat_training.recipes.recipe import Recipe

    def trained(patents, recipe="default", *, scheme=NO_SCHEME, name="energy", seed=0):
        tested = cross_validate(Dataset.of(patents, scheme), Recipe.read(recipe), scheme, seed)
        model = tested.fitted.model(name, {"method": tested.method, **score(tested.held_out)}, keep_labels=True)
        return SimpleNamespace(model=model, held_out=tested.held_out)

    return trained


@pytest.fixture(scope="session")
def model(invent, train_on):
    """A small model with the classes battery, solar and wind."""
    return train_on(invent(60)).model


@pytest.fixture(scope="session")
def multi_label_model(invent, train_on):
    return train_on(invent(90, most_labels=2)).model
