"""The transformer layers of both models, each able to copy itself into CTranslate2's description of it."""

from collections.abc import Callable, Iterator
from pathlib import Path
from random import Random
from typing import Any, TypeVar

import torch
from torch import Tensor, nn
from torch.nn import functional
from tqdm import tqdm

Item = TypeVar("Item")

BATCH = 64
# Batches are cut from this many examples sorted by length, so that little of them is padding.
POOL = 40 * BATCH
WARM_UP_SHARE = 0.04
NORM_EPSILON = 1e-6


class Attention(nn.Module):
    def __init__(self, width: int, heads: int) -> None:
        super().__init__()
        self.heads = heads
        self.query, self.key_value, self.out = (
            nn.Linear(width, width),
            nn.Linear(width, 2 * width),
            nn.Linear(width, width),
        )
        self.norm = nn.LayerNorm(width, NORM_EPSILON)

    def forward(self, states: Tensor, visible: Tensor, memory: Tensor | None = None) -> Tensor:
        keys, values = self.key_value(states if memory is None else memory).chunk(2, -1)
        queries, keys, values = (
            part.unflatten(-1, (self.heads, -1)).transpose(1, 2) for part in (self.query(states), keys, values)
        )
        # Written out because PyTorch's fused attention is the slower on a CPU, for rows as short as these.
        weights = (queries @ keys.transpose(2, 3) * queries.shape[-1] ** -0.5).masked_fill(~visible, -1e4).softmax(-1)
        return self.out((weights @ values).transpose(1, 2).flatten(2))

    def export(self, spec: Any) -> None:
        # CTranslate2 fuses query, key and value for self-attention, and only the last two across to the source.
        groups = [[self.query, self.key_value]] if len(spec.linear) == 2 else [[self.query], [self.key_value]]
        for linear, group in zip(spec.linear, [*groups, [self.out]], strict=True):
            export_linear(linear, *group)
        export_norm(spec.layer_norm, self.norm)


class Layer(nn.Module):
    """Normalises after each step, as BERT does, or before it, which trains faster from nothing."""

    def __init__(self, width: int, heads: int, inner: int, *, pre_norm: bool, crosses: bool = False) -> None:
        super().__init__()
        self.pre_norm = pre_norm
        self.attention = Attention(width, heads)
        self.across = Attention(width, heads) if crosses else None
        self.up, self.down, self.norm = (
            nn.Linear(width, inner),
            nn.Linear(inner, width),
            nn.LayerNorm(width, NORM_EPSILON),
        )

    def forward(self, states: Tensor, visible: Tensor, source: tuple[Tensor, Tensor] | None = None) -> Tensor:
        states = self._step(states, self.attention.norm, lambda normed: self.attention(normed, visible))
        if (across := self.across) and source:
            states = self._step(states, across.norm, lambda normed: across(normed, source[1], source[0]))
        activate = functional.relu if self.pre_norm else functional.gelu
        return self._step(states, self.norm, lambda normed: self.down(activate(self.up(normed))))

    def export(self, spec: Any) -> None:
        self.attention.export(spec.self_attention)
        if self.across:
            self.across.export(spec.attention)
        export_linear(spec.ffn.linear_0, self.up)
        export_linear(spec.ffn.linear_1, self.down)
        export_norm(spec.ffn.layer_norm, self.norm)

    def _step(self, states: Tensor, norm: nn.LayerNorm, change: Callable[[Tensor], Tensor]) -> Tensor:
        return states + change(norm(states)) if self.pre_norm else norm(states + change(states))


def array(tensor: Tensor) -> Any:
    return tensor.detach().numpy().copy()


def export_linear(spec: Any, *linears: nn.Linear) -> None:
    spec.weight = array(torch.cat([linear.weight for linear in linears]))
    spec.bias = array(torch.cat([linear.bias for linear in linears]))


def export_norm(spec: Any, norm: nn.LayerNorm) -> None:
    spec.gamma, spec.beta = array(norm.weight), array(norm.bias)


def save_int8(spec: Any, folder: Path) -> None:
    spec.config.layer_norm_epsilon = NORM_EPSILON
    spec.validate()
    spec.optimize("int8")
    folder.mkdir(parents=True, exist_ok=True)
    spec.save(str(folder))


def padded(rows: list[list[int]], filler: int = 0) -> Tensor:
    length = max(map(len, rows))
    return torch.tensor([row + [filler] * (length - len(row)) for row in rows])


def batches(
    draw: Callable[[Random], Item | None], length: Callable[[Item], int], seed: int = 0
) -> Iterator[list[Item]]:
    chance = Random(seed)
    while True:
        pool = sorted((item for _ in range(POOL) if (item := draw(chance)) is not None), key=length)
        cut = [pool[start : start + BATCH] for start in range(0, len(pool), BATCH)]
        chance.shuffle(cut)
        yield from cut


def fit(
    name: str,
    groups: list[dict[str, Any]],
    loss: Callable[[list[Item]], Tensor],
    data: Iterator[list[Item]],
    examples: int,
) -> None:
    """AdamW, warming up and then cooling to nothing. Each group of parameters brings its own learning rate."""
    steps = max(1, examples // BATCH)
    optimiser = torch.optim.AdamW(groups, betas=(0.9, 0.98), weight_decay=0.01, fused=True)
    schedule = torch.optim.lr_scheduler.LambdaLR(
        optimiser, lambda step: min((step + 1) / (WARM_UP_SHARE * steps), 1.0) * (1 - step / steps)
    )
    parameters = [parameter for group in optimiser.param_groups for parameter in group["params"]]
    recent = 0.0
    with tqdm(desc=name, total=steps * BATCH, unit="example", mininterval=1) as progress:
        for step in range(steps):
            value = loss(next(data))
            optimiser.zero_grad()
            value.backward()
            nn.utils.clip_grad_norm_(parameters, 1.0, foreach=True)
            optimiser.step()
            schedule.step()
            recent += (value.item() - recent) / min(step + 1, 200)
            progress.set_postfix_str(f"loss {recent:.3f}", refresh=False)
            progress.update(BATCH)
