"""lfsim's network, as other libraries run it and train it."""

import logging
import tempfile
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from lfsim.analysis.training.learner.gradient import (
    CROSS_ENTROPY_WEIGHT,
    MASKED_LOGIT,
    REGRET_CLIP,
    REGRET_WEIGHT,
    VALUE_WEIGHT,
    regrets_of,
)
from lfsim.analysis.training.learner.targets import Samples
from lfsim.simcore.native.layers import ONE, TOP
from lfsim.strategies.learned.network import HIDDEN, OPTION_STEPS, OUTCOMES
from lfsim.strategies.learned.weights import FloatWeights

_BATCHES = (1, 16, 64, 256, 1024)


def _onnx_model(floats: FloatWeights, width: int) -> Any:
    from onnx import TensorProto, helper, numpy_helper

    constants: dict[str, Any] = {
        f"{layer}.{part}": floats[f"{layer}.{part}"] for layer in HIDDEN for part in ("weights", "bias")
    }
    constants |= {f"policy.{part}": floats[f"policy.{part}"][0] for part in ("weights", "bias")}
    constants |= {
        "first.weights": floats["first.weights"][:width],
        "least": np.float32(0),
        "most": np.float32(TOP / ONE),
    }
    nodes = []
    before = "inputs"
    for layer in (*HIDDEN, "policy"):
        nodes.append(helper.make_node("MatMul", [before, f"{layer}.weights"], [f"{layer}.products"]))
        nodes.append(helper.make_node("Add", [f"{layer}.products", f"{layer}.bias"], [f"{layer}.sums"]))
        if layer in HIDDEN:
            nodes.append(helper.make_node("Clip", [f"{layer}.sums", "least", "most"], [before := layer]))
    ends = [
        [helper.make_tensor_value_info(name, TensorProto.FLOAT, [None, None])] for name in ("inputs", "policy.sums")
    ]
    arrays = [numpy_helper.from_array(np.asarray(array), name) for name, array in constants.items()]
    graph = helper.make_graph(nodes, "expert", ends[0], ends[1], arrays)
    return helper.make_model(graph, opset_imports=[helper.make_opsetid("", 17)], ir_version=9)


def onnx_runs(floats: FloatWeights, inputs: np.ndarray) -> Iterator[tuple[Callable[[], object], int]]:
    """Each way to run it, with the decisions that one call makes: in real numbers and in bytes, at each batch size."""
    import onnx
    import onnxruntime
    from onnxruntime.quantization import quantize_dynamic

    logging.disable(logging.WARNING)
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = options.inter_op_num_threads = 1
    with tempfile.TemporaryDirectory() as folder:
        real = Path(folder, "real.onnx")
        whole = Path(folder, "whole.onnx")
        onnx.save(_onnx_model(floats, inputs.shape[1]), real)
        quantize_dynamic(real, whole, per_channel=True)
        sessions = [onnxruntime.InferenceSession(path, options) for path in (real, whole)]
    for session in sessions:
        for batch in _BATCHES:
            yield partial(session.run, None, {"inputs": (inputs[:batch] / ONE).astype(np.float32)}), batch


def torch_gradient(floats: FloatWeights, samples: Samples, temperature: float, halved: bool) -> Callable[[], object]:
    """The trainer's loss and its gradient, by autograd. If `halved`, the layers multiply in 16 bits."""
    import torch

    torch.set_num_threads(1)
    learned = {name: torch.tensor(array, requires_grad=True) for name, array in floats.items()}
    given = {name: torch.tensor(np.ascontiguousarray(array)) for name, array in vars(samples).items()}
    scale = torch.tensor(OPTION_STEPS / ONE, dtype=torch.float32)

    def gradient() -> object:
        with torch.autocast("cpu", torch.bfloat16, enabled=halved):
            last = given["inputs"] / ONE
            for layer in HIDDEN:
                sums = torch.addmm(learned[f"{layer}.bias"], last, learned[f"{layer}.weights"][: last.shape[1]])
                last = torch.nn.functional.hardtanh(sums, 0, TOP / ONE)
            by_decision = last.split(torch.bincount(given["kind"]).tolist())
            heads = zip(learned["policy.bias"], by_decision, learned["policy.weights"], strict=False)
            option_weights = torch.cat([torch.addmm(*head) for head in heads]).float()
            value_logits = torch.addmm(learned["value.bias"], last, learned["value.weights"])[:, :OUTCOMES].float()
        mask, _, regrets = map(torch.tensor, regrets_of(samples, len(option_weights), temperature))
        scores = torch.einsum("cf,cof->oc", option_weights, given["options"][: len(option_weights)] * scale)
        logs = scores.where(mask, MASKED_LOGIT).log_softmax(0)
        target = (-regrets).where(mask, MASKED_LOGIT).softmax(0)
        losses = logs * -CROSS_ENTROPY_WEIGHT * target + REGRET_WEIGHT * logs.exp() * (
            regrets.clamp(max=REGRET_CLIP) + logs
        )
        loss = losses.sum() - VALUE_WEIGHT * (given["value_targets"] * value_logits.log_softmax(1)).sum()
        return torch.autograd.grad(loss, list(learned.values()))

    return gradient


def torch_optimiser(floats: FloatWeights, gradient: FloatWeights) -> Callable[[], object]:
    """One step of PyTorch's own Muon and Adam, on the weights for which the trainer uses each."""
    import torch

    learned = {name: torch.tensor(array, requires_grad=True) for name, array in floats.items()}
    for name, weights in learned.items():
        weights.grad = torch.zeros_like(weights)
        weights.grad[: len(gradient[name])] = torch.tensor(gradient[name])
    matrices = [learned.pop(f"{layer}.weights") for layer in HIDDEN]
    optimisers = torch.optim.Muon(matrices), torch.optim.Adam(learned.values())
    return lambda: [optimiser.step() for optimiser in optimisers]
