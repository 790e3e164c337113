import re

import numpy as np
import pytest

from patentcat.taxonomy.scheme import Scheme


def log_odds(result, label):
    return np.log(result["probabilities"][label] / (1 - result["probabilities"][label]))


@pytest.mark.parametrize("which", ["model", "multi_label_model"])
def test_removing_the_top_reasons_lowers_the_score(request, invent, which):
    model = request.getfixturevalue(which)
    for patent in invent(12, seed=9):
        [result] = model.classify([patent], explain=True)
        reasons, label = result["explanation"], result["label"]
        words = "|".join(reason["word"] for reason in reasons["words"][:3])
        texts = {name: re.sub(words, "", getattr(patent, name), flags=re.I) for name in ("title", "abstract")}
        top = [reason["code"] for reason in reasons["codes"]]
        codes = {name: tuple(code for code in getattr(patent, name) if code not in top) for name in ("cpc", "ipc")}
        for fewer in model.classify([patent._replace(**texts), patent._replace(**texts, **codes)]):
            assert log_odds(fewer, label) < log_odds(result, label)


def test_a_weight_is_the_fall_in_log_odds(model):
    text = "housing rotor frame turbine signal"
    [result] = model.classify([{"abstract": text}], explain=True)
    first = result["explanation"]["words"][0]
    [without] = model.classify([{"abstract": text.replace(first["word"], "")}])
    assert first["word"] in ("rotor", "turbine")
    assert log_odds(result, "wind") - log_odds(without, "wind") == pytest.approx(first["weight"], abs=1e-3)


def test_codes_have_titles_and_prototypes_show_what_differs(invent, train_on, scheme_file):
    patents = invent(45)
    model = train_on(patents, scheme=Scheme.read(scheme_file)).model
    [result] = model.classify([{"cpc": ["F03D1/00", "Y02E10/00"]}], explain=True)
    reasons = result["explanation"]
    assert (reasons["codes"][0]["code"], reasons["codes"][0]["title"]) == ("F03D1/00", "blade")
    nearest = reasons["prototypes"][0]
    assert nearest["labels"] == ["wind"]
    assert (nearest["shared"], nearest["only_in_patent"]) == (["Y02E10/00"], ["F03D1/00"])
    assert {*nearest["only_in_prototype"], "Y02E10/00"} == {*next(p.cpc for p in patents if p.id == nearest["id"])}


def test_no_label_has_no_reasons(model):
    assert model.classify([{"title": "qzxv"}], explain=True)[0]["explanation"] is None


@pytest.mark.parametrize("before", ["", "Straße ﬁ é 😀 "])
def test_places_are_those_of_every_form_as_written_in_the_fields_that_were_read(model, before):
    patent = {"title": "Rotor BLADES", "abstract": f"{before}A blade on a tower.", "claims": "1. A blade."}
    [result] = model.classify([patent], explain=True)
    [places] = [word["places"] for word in result["explanation"]["words"] if word["word"] == "blades"]
    found = {name: [patent[name][begin:end] for begin, end in spans] for name, spans in places.items()}
    assert found == {"title": ["BLADES"], "abstract": ["blade"]}


def test_claims_that_stand_in_for_the_abstract_are_named_as_claims(model):
    [result] = model.classify([{"claims": "1. A rotor."}], explain=True)
    assert result["explanation"]["words"][0]["places"] == {"claims": [[5, 10]]}


def test_each_label_is_explained(multi_label_model):
    patent = {"abstract": "rotor blade nacelle tower cathode anode lithium", "cpc": "F03D1/06; H01M4/02"}
    [result] = multi_label_model.classify([patent], explain=True)
    reasons = {found["label"]: found for found in [result["explanation"], *result["explanation"]["further"]]}
    assert list(reasons) == result["labels"] and set(reasons) == {"wind", "battery"}
    assert reasons["battery"]["words"][0]["word"] in ("cathode", "anode", "lithium")
