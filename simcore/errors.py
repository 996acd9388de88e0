"""The ways in which a run fails. Each message is complete, and written for the user."""


class BadInput(ValueError):
    """Something that the user typed or wrote cannot be used."""


class StrategyFailure(RuntimeError):
    """A strategy raised an exception or made an illegal move."""


class EnvironmentFailure(BadInput):
    """The disk or the cluster has failed, so no experiment can go on."""
