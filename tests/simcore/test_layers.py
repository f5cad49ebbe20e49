import subprocess
import sys
from itertools import product
from typing import Annotated

import numpy as np
import pytest
from llvmlite.binding import get_host_cpu_features

from lfsim.simcore.native import layers
from lfsim.simcore.native.compiling import entry
from lfsim.simcore.native.products import add_products
from lfsim.simcore.native.structs import I8, I16, I32, Record, record
from tests.playing import ROOT, environment

Hidden, Last = layers.layer_of(320, 192), layers.layer_of(192, 32)


@record
class Small(Record):
    hidden: Hidden
    last: Last
    counts: Annotated[list[I16], 320]
    steps: Annotated[list[I16], 320]
    inputs: Annotated[list[I8], 320]
    change: Annotated[list[I8], 320]
    sums: Annotated[list[I32], 192]
    active: Annotated[list[I8], 192]
    outputs: Annotated[list[I32], 32]
    values: Annotated[list[I16], 32]


@entry("a small network")
def forward(net: Small) -> int:
    layers.update_inputs(net.inputs, net.change, net.counts, net.steps)
    add_products(net.sums, net.hidden.weights, net.change)
    layers.activate(net.active, net.sums, net.hidden.scale, net.hidden.bias)
    layers.clear(net.outputs)
    add_products(net.outputs, net.last.weights, net.active)
    layers.finish(net.outputs, net.last.scale, net.last.bias)
    return layers.weigh(net.outputs, net.values)


@entry("a small network")
def last_sums(net: Small) -> None:
    layers.clear(net.outputs)
    add_products(net.outputs, net.last.weights, net.active)


def small(extreme=False):
    generator, net, reals = np.random.default_rng(1), Small(), []
    for layer, shape in ((net.hidden, (320, 192)), (net.last, (192, 32))):
        weights = generator.normal(0, 0.05, shape)
        reals.append((np.sign(weights) * 0.05 if extreme else weights, generator.normal(0, 0.2, shape[1])))
        layers.fill_layer(layer, **layers.quantise(*reals[-1]))
    net.steps[:], net.values[:] = [4] * 320, generator.integers(-3, 4, 32).tolist()
    return net, reals


def results(run, extreme):
    net, generator, found = small(extreme)[0], np.random.default_rng(2), []
    for _ in range(20):
        counts = generator.choice([-30000, 30000], 320) if extreme else generator.integers(-4, 12, 320)
        net.counts[:] = np.where(generator.random(80).repeat(4) < 0.5, counts, net.counts).tolist()
        found.append((run(net), list(net.sums)))
    return found


def sums_are_exact_at_their_largest():
    """With the largest weights, all of one sign, and inputs that add up to either side of what 16 bits hold."""
    net, weights = Small(), np.tile([63, -63], (192, 16))
    layers.fill_layer(net.last, weights, np.ones(32), np.zeros(32))
    found = []
    for sign, place, rest in product((1, -1), (0, 2), (12, 13, 127)):
        inputs = np.zeros(192, int)
        inputs[place::4] = sign * np.resize([127, 127, 127, 127, rest], 48)
        net.active[:] = inputs.tolist()
        last_sums(net)
        found.append(list(net.outputs) == (inputs @ weights).tolist())
    return all(found)


def agrees():
    alike = (results(forward, extreme) == results(forward.function, extreme) for extreme in (False, True))
    return all(alike) and sums_are_exact_at_their_largest()


def test_compiled_layers_give_what_the_python_says():
    assert agrees()


@pytest.mark.parametrize("features", ["", "+avx2", "+avx2,+avxvnni", "+neon,+dotprod"])
def test_and_so_do_those_of_other_processors(features):
    if features and not get_host_cpu_features().get(features.split("+")[-1]):
        pytest.skip("This processor cannot run that code.")
    done = subprocess.run(
        [sys.executable, "-c", "from tests.simcore.test_layers import agrees; print(agrees())"],
        env=environment(NUMBA_CPU_NAME="generic", NUMBA_CPU_FEATURES=features),
        cwd=ROOT,
        capture_output=True,
        text=True,
    )
    assert done.stdout.strip() == "True", done.stderr


def test_whole_numbers_stay_near_the_real_ones():
    net, ((first, first_bias), (last, last_bias)) = small()
    counts = np.random.default_rng(3).integers(-4, 12, 320)
    net.counts[:] = counts.tolist()
    forward(net)
    exact = (counts * 4 / layers.ONE @ first + first_bias).clip(0, layers.TOP / layers.ONE) @ last + last_bias
    assert exact.std() > 0.2
    assert np.array(net.outputs) / layers.SUM_ONE == pytest.approx(exact, abs=0.04)
