"""Fusions of the members' calibrated probabilities."""

from abc import abstractmethod

from patentcat.component import Component, Stored
from patentcat.kernels.arrays import Bools, Floats
from patentcat.model.fusions.base import Calibration, MemberScores, probabilities

LEAST = 1e-9
"""Probabilities are kept this far from 0 and 1, so that no member has a veto of infinite weight."""


class Temperature(Component):
    """Makes a fusion's evidence into honest logits. It never changes the order of a patent's classes."""

    cases: Stored
    scales: Stored
    """[case]"""
    shifts: Stored
    """[case]. They matter only in a multi-label model."""


class Tempered(Component):
    """A product of probabilities is too sure, and a mean too shy, so each pattern of fields has a temperature."""

    multi_label: bool
    temperature: Temperature | None = None
    """None only while it is being fitted."""

    @abstractmethod
    def evidence(self, beliefs: Floats, known: Bools) -> Floats:
        """[patent, class], from `beliefs` [member, patent, class]. Some member knows each patent."""

    def logits(self, member_scores: MemberScores, calibration: Calibration) -> Floats:
        evidence = self.evidence(*calibrated(member_scores, calibration, self.multi_label))
        if self.temperature is None:
            return evidence
        cases = self.temperature.cases[member_scores.patterns, None]
        logits: Floats = evidence * self.temperature.scales[cases] + self.temperature.shifts[cases]
        return logits


def calibrated(member_scores: MemberScores, calibration: Calibration, multi_label: bool) -> tuple[Floats, Bools]:
    """The members' probabilities, and whose count. Where all abstain all count: that result is thrown away."""
    beliefs = probabilities(calibration.logits(member_scores), multi_label).clip(LEAST, 1 - LEAST)
    return beliefs, member_scores.known | ~member_scores.known.any(axis=0)


def weighted_mean(values: Floats, weights: Floats | Bools) -> Floats:
    """Of `values` [member, patent, class], by `weights` [member, patent]."""
    mean: Floats = (values * weights[:, :, None]).sum(axis=0) / weights.sum(axis=0)[:, None]
    return mean
