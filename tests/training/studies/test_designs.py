from patentcat_training.studies.framework import designs


def test_every_design_can_be_built_on_the_papers_networks():
    plain, neural = designs(), designs(base="bi-lstm")
    assert list(plain) == list(neural)
    for key, recipe in neural.items():
        assert (recipe.partition, recipe.fusion) == (plain[key].partition, plain[key].fusion)
        networks = {learner.head.network for learner in recipe.leaves()}
        assert networks == ({"bi-lstm", "bi-gru", "lstm", "gru", "cnn"} if "learner-types" in key else {"bi-lstm"})
        assert {view.kind for view in recipe.views.values()} == {"word-sequence"}
