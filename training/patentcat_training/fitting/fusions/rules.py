"""Fixed combination rules. Only their temperature is fitted."""

from patentcat.kernels.arrays import Floats
from patentcat.model.fusions.base import Calibration
from patentcat.model.fusions.rules import Rule, RuleName
from patentcat_training.fitting.fusions.temperature import fit_temperature
from patentcat_training.fitting.out_of_fold import OutOfFold
from patentcat_training.fitting.spec import Spec


class RuleSpec(Spec):
    kind: RuleName

    def fit(self, held: OutOfFold, trust: Floats, calibration: Calibration, seed: int) -> Rule:
        rule = Rule(rule=self.kind, weights=trust.astype(float), multi_label=held.categories.multi_label)
        return rule.model_copy(update={"temperature": fit_temperature(held, calibration, rule.evidence)})
