"""Search with Optuna for ogres that the heroes beat 60% of the time, in about five rounds.

    pip install optuna
    python optuna_search.py

`Scenario.tune` meets such targets by itself. Optuna is for a score that only Python can work out.
"""

import optuna

import tiltyard

BATTLE = tiltyard.load("heroes-v-ogres")


def badness(trial: optuna.Trial) -> float:
    trial.suggest_int("class.ogre.health", 400, 2_000, step=50)
    trial.suggest_int("class.ogre.melee", 100, 400, step=10)
    # With one seed throughout, every candidate meets the same luck.
    result = BATTLE.set(trial.params).sim(1_000, seed=1, progress=False)
    heroes, rounds = result.probability("heroes"), result.metrics["rounds"].mean
    return abs(heroes - 0.6) + abs(rounds - 5) / 20


def main() -> None:
    optuna.logging.set_verbosity(optuna.logging.WARNING)
    study = optuna.create_study(sampler=optuna.samplers.TPESampler(seed=1))
    study.optimize(badness, n_trials=40)
    print(study.best_params)
    # The best of many candidates owes something to its luck, so it is judged on other dice.
    print(BATTLE.set(study.best_params).sim(10_000, seed=2))


if __name__ == "__main__":
    main()
