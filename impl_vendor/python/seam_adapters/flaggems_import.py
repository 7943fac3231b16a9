"""Imports FlagGems, which does not load without a GPU to ask about. No kernel is changed."""

import contextlib
import os
import sys
from hashlib import sha256
from importlib.util import find_spec
from types import ModuleType, SimpleNamespace
from typing import Any
from unittest import mock

import torch

from seam_adapters import triton_device


def pose_as_small_gpu() -> None:
    properties = SimpleNamespace(
        name="no GPU", major=7, minor=5, multi_processor_count=4, L2_cache_size=1 << 22
    )
    os.environ["GEMS_VENDOR"] = "nvidia"
    torch.cuda.device = contextlib.nullcontext
    torch.cuda.current_device = lambda: 0
    torch.cuda.get_device_properties = lambda *_: properties
    torch.cuda.get_device_capability = lambda *_: (properties.major, properties.minor)


def those_that_compile(configs: Any, by_position: Any, **by_name: Any) -> Any:
    """Timing them would weed out the configurations of attention that fail its static assertion."""
    head_size = (by_position | by_name).get("HEAD_DIM")
    return [each for each in configs if not head_size or each.kwargs["BLOCK_N"] <= head_size]


def launch_through_triton() -> None:
    """FlagGems caches compiled kernels and their timings itself. Here there are neither."""
    import triton

    def libtuner(configs: Any, key: Any, prune_configs_by: Any = None, **_: Any) -> Any:
        pruning = prune_configs_by or {"early_config_prune": those_that_compile}
        return triton.autotune(configs, key, pruning)

    launcher = ModuleType("flag_gems.utils.libentry")
    vars(launcher).update(libentry=lambda: lambda kernel: kernel, libtuner=libtuner)
    sys.modules[launcher.__name__] = launcher


def pass_interpreted_for_compiled() -> Any:
    """FlagGems generates its pointwise kernels from the source of a JITFunction."""
    from triton.runtime.interpreter import InterpretedFunction
    from triton.runtime.jit import JITFunction

    InterpretedFunction.src = property(lambda self: JITFunction(self.fn).src)
    InterpretedFunction.cache_key = property(lambda self: sha256(self.src.encode()).hexdigest())
    return mock.patch("triton.runtime.jit.JITFunction", InterpretedFunction)


def import_flag_gems() -> Any:
    with contextlib.ExitStack() as patches:
        if triton_device.IS_SIMULATED and find_spec("flag_gems"):
            triton_device.prepare()
            pose_as_small_gpu()
            launch_through_triton()
            if triton_device.IS_INTERPRETED:
                patches.enter_context(pass_interpreted_for_compiled())
        import flag_gems

    return flag_gems
