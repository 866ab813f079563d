"""A device may leave xnack and sramecc open. One setting of them must then serve all the code."""

from collections.abc import Callable, Sequence
from itertools import combinations, product
from typing import NamedTuple

from softgpu.analysis.check.demands import Verdict, preference
from softgpu.analysis.check.rules import Judgement
from softgpu.target.identity import SIGNS, Feature, Target, with_features

_SETTINGS: tuple[Feature, ...] = ("off", "on")


class Answer(NamedTuple):
    """The judgement under the best setting. `conditions` has what the verdict needs of that setting."""

    verdict: Verdict
    conditions: list[str]
    judgement: Judgement


class _Trial(NamedTuple):
    """The judgement under one setting. A lower preference is a better verdict."""

    setting: dict[str, Feature]
    judgement: Judgement

    @property
    def worst_preference(self) -> int:
        return preference(self.judgement.assessment.worst)

    @property
    def best_preference(self) -> int:
        return preference(self.judgement.assessment.best)


def best_answer(device: Target, open_features: Sequence[str], judge: Callable[[Target], Judgement]) -> Answer:
    trials = []
    for values in product(_SETTINGS, repeat=len(open_features)):
        setting = dict(zip(open_features, values, strict=True))
        trials.append(_Trial(setting, judge(with_features(device, setting))))
    winner = min(trials, key=lambda trial: (trial.worst_preference, trial.best_preference))
    # Under another setting, damage may hide a better answer.
    is_certain = all(trial.best_preference >= winner.worst_preference for trial in trials)
    return Answer(
        verdict=winner.judgement.assessment.verdict if is_certain else "unknown",
        conditions=[f"needs {name}{SIGNS[winner.setting[name]]}" for name in _deciding(winner, trials)],
        judgement=winner.judgement,
    )


def _deciding(winner: _Trial, trials: Sequence[_Trial]) -> Sequence[str]:
    """The fewest features whose setting is enough for the winner's verdict."""
    features = list(winner.setting)
    for size in range(len(features)):
        for fixed in combinations(features, size):
            alike = [
                trial
                for trial in trials
                if all(trial.setting[name] == winner.setting[name] for name in fixed)
            ]
            if all(trial.worst_preference == winner.worst_preference for trial in alike):
                return fixed
    return features
