"""Long work leaves Python running, tells how far it has come, and can be stopped."""

import signal
import threading

import pytest

from tiltyard import Scenario

ENDLESS = 10**14


def test_ctrl_c_stops_the_work_while_python_goes_on(den: Scenario) -> None:
    reports = []

    # This is only ever called if the work has let go of the GIL.
    def interrupt(done: int, expected: int) -> None:
        reports.append((done, expected))
        signal.raise_signal(signal.SIGINT)

    with pytest.raises(KeyboardInterrupt):
        den.sim(ENDLESS, threads=1, progress=interrupt)
    [(done, expected)] = reports
    assert done < expected == ENDLESS
    for worker in threading.enumerate():
        if worker.name == "tiltyard":
            worker.join(60)
            assert not worker.is_alive()


def test_a_bar_shows_when_the_work_is_long(
    den: Scenario, capsys: pytest.CaptureFixture[str]
) -> None:
    shown: list[str] = []

    def interrupt_once_shown(*_: object) -> None:
        shown.append(capsys.readouterr().err)
        if "sim:" in shown[-1] or len(shown) > 300:
            signal.setitimer(signal.ITIMER_REAL, 0)
            raise KeyboardInterrupt

    before = signal.signal(signal.SIGALRM, interrupt_once_shown)
    signal.setitimer(signal.ITIMER_REAL, 0.1, 0.1)
    with pytest.raises(KeyboardInterrupt):
        den.sim(ENDLESS, threads=1, progress=True)
    signal.signal(signal.SIGALRM, before)
    assert "sim:" in shown[-1]


def test_threads_change_nothing(den: Scenario) -> None:
    assert den.sim(5_000, seed=1, threads=1) == den.sim(5_000, seed=1, threads=3)
