"""Times PyTorch and Triton on the jobs of `Attention` and `RmsNorm`. Then: warpmark rank run.json torch.json"""

import functools
import itertools
import json

import torch
import triton
import triton.language as tl
from torch.nn.attention import SDPBackend, sdpa_kernel
from torch.nn.functional import rms_norm, scaled_dot_product_attention

from torch_times import measure

BACK_ENDS = {"Cudnn": SDPBackend.CUDNN_ATTENTION, "FlashAttention2": SDPBackend.FLASH_ATTENTION}
COLUMNS = 8192


def uniform(shape: tuple[int, ...], most: float) -> torch.Tensor:
    return torch.empty(shape, dtype=torch.bfloat16, device="cuda").uniform_(-most, most)


def attention_row(name: str, length: int, is_causal: bool) -> dict[str, object]:
    q, k, v = (uniform((16384 // length, 16, length, 128), most) for most in (2, 2, 1))
    with sdpa_kernel(BACK_ENDS[name]):
        return measure(
            f"Attention<bf16>/{name}/length:{length}/mask:{'causal' if is_causal else 'none'}",
            functools.partial(scaled_dot_product_attention, q, k, v, is_causal=is_causal),
        )


@triton.jit
def normalise(rows: tl.tensor, weights: tl.tensor, out: tl.tensor, columns: tl.constexpr) -> None:
    column = tl.arange(0, columns)
    at = tl.program_id(0) * columns + column
    x = tl.load(rows + at).to(tl.float32)
    weight = tl.load(weights + column).to(tl.float32)
    tl.store(out + at, x * tl.rsqrt(tl.sum(x * x) / columns + 1e-5) * weight)


def norm_row(rows: int, warps: int) -> dict[str, object]:
    x, weights = uniform((rows, COLUMNS), 4), uniform((COLUMNS,), 1)
    out = torch.empty_like(x)
    run = functools.partial(normalise[(rows,)], x, weights, out, COLUMNS, num_warps=warps)
    run()
    torch.testing.assert_close(out, rms_norm(x, (COLUMNS,), weights, 1e-5))
    return measure(f"RmsNorm<bf16>/Triton{warps}Warps/rows:{rows}/columns:{COLUMNS}", run)


if __name__ == "__main__":
    results = [norm_row(*case) for case in itertools.product((1, 16384), (8, 16, 32))]
    results += [attention_row(*case) for case in itertools.product(BACK_ENDS, (2048, 8192), (False, True))]
    with open("torch.json", "w", encoding="utf-8") as file:
        json.dump({"context": {}, "benchmarks": results}, file)
