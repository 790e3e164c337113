import json

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from patentcat.bundles import format as bundle
from patentcat.bundles.format import MANIFEST, read_bundle, write_bundle
from patentcat.bundles.migrations import FORMAT
from patentcat.errors import BundleError


@pytest.fixture
def folder(tmp_path, model):
    write_bundle(model, tmp_path)
    return tmp_path


def rewrite(folder, change):
    """Change the manifest as another release might have written it: with a checksum that fits."""
    manifest = bundle.read_manifest(folder)
    change(manifest)
    (folder / MANIFEST).write_text(json.dumps(manifest | {"manifest_checksum": bundle._checksum(manifest)}))


def test_a_model_comes_back_the_same(folder, model, invent):
    patents = invent(9, seed=1)
    assert read_bundle(folder).classify(patents) == model.classify(patents)


def test_a_bundle_is_json_and_plain_arrays(folder):
    for path in set(folder.iterdir()) - {folder / MANIFEST}:
        assert np.load(path, allow_pickle=False).dtype.kind in "biuf"


def test_any_change_to_an_array_is_refused(folder):
    @given(st.sampled_from(sorted(folder.glob("*.npy"))), st.floats(0, 0.999), st.sampled_from(["flip", "cut", "lose"]))
    def check(path, where, damage):
        whole = path.read_bytes()
        at = int(where * len(whole))
        path.write_bytes(whole[:at] + (bytes([whole[at] ^ 1]) + whole[at + 1 :] if damage == "flip" else b""))
        if damage == "lose":
            path.unlink()
        with pytest.raises(BundleError, match=f"is damaged: {path.name}"):
            read_bundle(folder)
        path.write_bytes(whole)

    check()


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (lambda text: text[: len(text) // 2], "cut short"),
        (lambda text: "[]", "not a patentcat manifest"),
        (lambda text: text.replace('"solar"', '"lunar"'), "does not match its checksum"),
    ],
)
def test_a_damaged_manifest_is_refused(folder, damage, cause):
    (folder / MANIFEST).write_text(damage((folder / MANIFEST).read_text()))
    with pytest.raises(BundleError, match=cause):
        read_bundle(folder)


def test_changed_line_ends_do_no_harm(folder, model):
    (folder / MANIFEST).write_bytes((folder / MANIFEST).read_bytes().replace(b"\n", b"\r\n"))
    assert read_bundle(folder).classes == model.classes


def test_a_newer_format_is_refused(folder):
    (folder / MANIFEST).write_text(json.dumps({"format": FORMAT + 1, "all": "else is new"}))
    with pytest.raises(BundleError, match=rf"format {FORMAT + 1}, newer .* Upgrade patentcat"):
        read_bundle(folder)


def test_a_part_from_a_newer_release_is_refused(folder):
    rewrite(folder, lambda manifest: manifest["ensemble"]["fusion"].update(kind="oracle"))
    with pytest.raises(BundleError, match=r"ensemble\.fusion.*Upgrade patentcat"):
        read_bundle(folder)
