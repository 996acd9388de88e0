"""The catalogue is the one description of each experiment, so the Python functions must agree with it."""

import inspect

import pytest

import simcore
from simcore.experiments.framework.catalogue import EXPERIMENTS
from simcore.experiments.framework.description import REQUIRED

ONLY_IN_PYTHON = {"compare": {"per_game"}}


@pytest.mark.parametrize("experiment", EXPERIMENTS.values(), ids=EXPERIMENTS)
def test_a_function_takes_the_arguments_of_its_command_with_the_same_defaults(experiment):
    parameters = dict(inspect.signature(getattr(simcore, experiment.name)).parameters)
    takes_any_key = parameters.pop("keys", None) is not None
    described = {
        one.name: one for one in (*experiment.arguments, *experiment.options, *experiment.execution_options)
    }
    assert parameters.keys() - described.keys() == ONLY_IN_PYTHON.get(experiment.name, set())
    assert takes_any_key or described.keys() <= parameters.keys()
    for name in parameters.keys() & described.keys():
        parameter, default = parameters[name], described[name].default
        if parameter.default is not inspect.Parameter.empty:
            assert parameter.default == default or (parameter.default is None and not default), name
        elif parameter.kind is not inspect.Parameter.VAR_POSITIONAL:
            assert default is REQUIRED, name
