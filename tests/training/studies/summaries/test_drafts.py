import json
from statistics import fmean

import pytest
from hypothesis import given
from hypothesis import strategies as st

from patentcat.patent import Patent
from patentcat_training.studies.summaries.claims import from_claims, split_claims
from patentcat_training.studies.summaries.description import from_description
from patentcat_training.studies.summaries.drafts import Drafter
from patentcat_training.studies.summaries.prose import MOST_WORDS, length
from patentcat_training.studies.summaries.rouge import MEASURES, rouge

FIRST, SECOND = "A pump with a seal of 2.5 mm.", "The pump of claim 1, made of steel."


@pytest.mark.parametrize(
    "form",
    [
        "1. {} 2. {}",
        "1 . {} 2 . {}",
        "1) {}\n\n2) {}",
        "1.{}2.{}",
        "What is claimed is:\n1. {}\n2. {}",
        "CLAIMS 1. {} 2. {}",
        "Claim 1: {} Claim 2: {}",
        "1.-11. (canceled) 12. {} 13. (Cancelled) 14. {}",
        "1. (Currently Amended) {} 5. (New) {}",
        "1. {} | 2. {}",
        "{} 2. {}",
        "{}\n{}",
        "{} {}",
    ],
)
def test_claims_are_split_however_they_are_numbered(form):
    assert split_claims(form.format(FIRST, SECOND)) == [FIRST, SECOND]


@pytest.mark.parametrize("claim", ["A peptide of SEQ ID NO. 2. ", "A method of:\n1) heating\n2) cooling. "])
def test_a_number_within_a_claim_starts_none(claim):
    assert split_claims(f"1. {claim}2. {SECOND}") == [" ".join(claim.split()), SECOND]


def test_english_claims_become_prose_and_dependent_features_stay_optional():
    claims = """1. A pump for LNG, the pump comprising: (a) a casing;(b) a rotor in said casing, wherein said rotor
    has three blades. 2. The pump of claim 1, wherein the casing is steel. 3. The pump of claim 1, further comprising a
    seal. 4. A method of cooling a tank, comprising pumping."""
    assert from_claims(claims, "CRYOGENIC LNG TRANSFER") == (
        "Cryogenic LNG transfer. A pump for LNG. The pump includes a casing; a rotor in the casing."
        " The rotor has three blades. Also provided is a method of cooling a tank."
        " In some embodiments, the casing is steel. The pump may also include a seal."
    )


def test_steps_that_are_cited_keep_their_letters():
    assert "(a) heating" in from_claims("1. A method comprising: (a) heating; and (b) cooling the product of step (a).")


@pytest.mark.parametrize(
    ("form", "first"),
    [
        ("Ansprüche\n1. {}\n2. Pumpe nach Anspruch 1.", "Pumpe (1), dadurch gekennzeichnet, dass sie dicht ist."),
        ("1. {} 2. Pompe selon la revendication 1.", "Pompe comprenant un carter et une roue."),
        ("1.{}2.根据权利要求1所述的泵。", "一种泵，其特征在于，包括壳体和叶轮。"),
        ("【請求項１】{}【請求項２】請求項１に記載のポンプ。", "羽根車を備えるポンプ。"),
        ("청구항 1\n{}\n청구항 2\n제1항에 있어서, 강철인 펌프.", "임펠러를 포함하는 펌프."),
        ("1. {} 2. Насос по п. 1.", "Насос, содержащий корпус."),
    ],
)
def test_in_other_languages_the_first_claim_stands_as_written(form, first):
    assert from_claims(form.format(first), "An English title") == first


def test_a_description_gives_its_summary_and_not_the_prior_art_or_the_figures():
    summary = (
        "The invention provides a pump with a magnetic coupling. The pump includes a sealed casing and an impeller."
    )
    text = f"""BACKGROUND\n[0001] Older pumps with a casing and an impeller leak at the shaft.
    SUMMARY OF THE INVENTION\n[0002] {summary}
    BRIEF DESCRIPTION OF THE DRAWINGS\n[0003] FIG. 1 is a side view of the whole."""
    assert from_description(text, "Pump") == summary
    chinese = "本发明提供一种离心泵，包括壳体和叶轮。"
    assert from_description(f"背景技术\n现有的泵在使用多年以后容易泄漏。发明内容\n{chinese}") == chinese


PIECES = ["1. ", "2. ", "A ", "The ", "pump ", "of the ", "comprising: ", "wherein ", "; ", ", ", ". ", "\n", "claim 1"]
PIECES += ["(a) ", "(canceled) ", "SUMMARY ", "FIG. 1 ", "[0001]", "泵", "。", "seal and shaft " * 30, "叶轮" * 99]
TEXTS = st.lists(st.sampled_from(PIECES) | st.text(max_size=4), max_size=40).map("".join)


@given(TEXTS, TEXTS, TEXTS)
def test_any_text_gives_a_draft_within_the_limit_or_a_reason(title, claims, description):
    draft = Drafter()(Patent(title=title, claims=claims, description=description))
    assert length(draft.text) <= MOST_WORDS + 1  # An ellipsis can count as a word.
    assert bool(draft.text) == bool(draft.source)


def test_rouge_is_the_f1_of_shared_words_in_any_script():
    scores = rouge("The pump of steel", "the steel pump")
    assert scores == pytest.approx({"rouge1": 6 / 7, "rouge2": 0, "rougeL": 4 / 7})
    assert rouge("一种离心泵", "离心泵")["rouge2"] == pytest.approx(2 / 3)


@pytest.mark.real_data
def test_drafts_beat_the_claims_opening_on_patents_not_used_to_tune(real_data):
    records = list(map(json.loads, (real_data / "corpus" / "claims_abstracts.jsonl").read_bytes().splitlines()))[4::5]
    ours = [rouge(r["abstract"], from_claims(r["claims"], r["title"])) for r in records]
    opening = [rouge(r["abstract"], " ".join(r["claims"].split()[:100])) for r in records]
    for name in MEASURES:
        assert fmean(score[name] for score in ours) > fmean(score[name] for score in opening)
