"""What a reader of a bound must know, besides its premises."""

from dataclasses import dataclass

from radius.findings import Finding
from radius.findings.premises import Monotony
from radius.output.cells import number
from radius.output.text import number_below
from radius.remedies import Speller

LABELS = {
    "trivial": "Trivial, T·max Δ",
    "proposition_1": "Proposition 1",
    "theorem_1": "Theorem 1",
    "numerical": "Numerical (ours)",
}
SWEPT = {"objectives": "objectives d", "sigma": "noise σ", "gap": "smallest gap Δ"}


@dataclass(frozen=True)
class BoundSetting(Finding):
    horizon: float
    objectives: int
    sigma: float
    rho_star: float
    max_rho_star: float
    log_constant: float

    def text(self, spell: Speller) -> str:
        rho_star = number_below(self.rho_star, self.max_rho_star)
        return (
            f"Bounds on the expected regret of mvn-ts after {number(self.horizon)} episodes, with "
            f"d = {self.objectives}, σ = {number(self.sigma)}, ρ⋆ = {rho_star} and "
            f"ln C(d) = {number(self.log_constant, 4)}."
        )


@dataclass(frozen=True)
class SweepSetting(Finding):
    quantity: str

    def text(self, spell: Speller) -> str:
        return f"log10 of the bounds against the {SWEPT[self.quantity]}."


@dataclass(frozen=True)
class InstanceAssumed(Finding):
    def text(self, spell: Speller) -> str:
        return (
            "Gaps alone do not fix the numerical bound, so it is for one instance that has them: "
            "equal linear weights, independent Gaussian noise, and means on the diagonal, "
            "centred on 0.5."
        )


@dataclass(frozen=True)
class NoGainOverTrivial(Finding):
    def text(self, spell: Speller) -> str:
        return "At this horizon the proof gives nothing below the trivial bound."


@dataclass(frozen=True)
class TrivialWithoutMonotony(Finding):
    monotony: Monotony

    def text(self, spell: Speller) -> str:
        return f"This is the trivial bound: {self.monotony.value}."


@dataclass(frozen=True)
class TrivialForUnknownNoise(Finding):
    def text(self, spell: Speller) -> str:
        return "This is the trivial bound: it knows only Gaussian and Bernoulli noise."


@dataclass(frozen=True)
class TrivialBeyondLimits(Finding):
    most_means: int
    longest_horizon: float

    def text(self, spell: Speller) -> str:
        return (
            f"This is the trivial bound: it is integrated for at most {self.most_means:,} options "
            f"× objectives and {number(self.longest_horizon)} episodes."
        )


@dataclass(frozen=True)
class SlopeIsAsymptotic(Finding):
    def text(self, spell: Speller) -> str:
        return "An asymptotic slope, not a bound at a finite horizon."


@dataclass(frozen=True)
class NoSlopeForPreference(Finding):
    def text(self, spell: Speller) -> str:
        return "The Lai–Robbins slope is not worked out for this preference."


@dataclass(frozen=True)
class NoSlopeForNoise(Finding):
    def text(self, spell: Speller) -> str:
        return "The Lai–Robbins slope is worked out for Gaussian and Bernoulli noise only."
