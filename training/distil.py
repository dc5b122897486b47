"""Train the student on the teacher's labels and features."""

import logging
import math
from pathlib import Path

import torch
from timm.utils.model_ema import ModelEmaV3
from torch import Tensor, nn

from sketchscape.atomic import atomic_write
from training.crops import Crops
from training.export import Labeller
from training.files import load
from training.photos import Photo, accuracy_by_source
from training.student import Student

BATCH = 16
FEATURE_WEIGHT = 1.5
WARM_UP = 150
SAVE_EVERY = 250
SCORE_EVERY = 1000

log = logging.getLogger(__name__)


def distil(photos: list[Photo], work: Path, steps: int) -> nn.Module:
    """Train up to step `steps` from the checkpoint in `work`, and return the averaged student."""
    torch.manual_seed(0)
    student = Student().to(memory_format=torch.channels_last)
    average = ModelEmaV3(student, decay=0.998, use_warmup=True, warmup_power=0.8)
    optimiser = _optimiser(student)
    parts: dict[str, nn.Module | torch.optim.Optimizer] = {
        "student": student,
        "average": average,
        "optimiser": optimiser,
    }

    checkpoint, done = work / "checkpoint.pt", 0
    if checkpoint.exists():
        saved = torch.load(checkpoint)
        done = saved["step"]
        for name, part in parts.items():
            part.load_state_dict(saved[name])

    crops = Crops(photos, work, seed=done)
    losses = torch.compile(_losses)
    recent = torch.zeros(2)
    for step in range(done + 1, steps + 1):
        for group in optimiser.param_groups:
            group["lr"] = group["peak"] * _rate(step, steps)
        both = losses(student, *crops.batch(BATCH))
        optimiser.zero_grad()
        torch.autograd.backward(both[0] + FEATURE_WEIGHT * both[1])
        optimiser.step()
        average.update(student, step)
        recent += both.detach() / SAVE_EVERY

        if step % SAVE_EVERY == 0 or step == steps:
            with atomic_write(checkpoint) as file:
                torch.save({"step": step} | {n: p.state_dict() for n, p in parts.items()}, file)
            log.info("step %d of %d: label loss %.3f, feature loss %.3f", step, steps, *recent)
            recent.zero_()
        if step % SCORE_EVERY == 0 or step == steps:
            log.info("cell accuracy, held out: %s", _score(average.module, photos, work))
    return average.module


def _optimiser(student: Student) -> torch.optim.Optimizer:
    groups = [
        {"params": [weights], "peak": 8e-4 if name.startswith("backbone") else 2.5e-3}
        | {"weight_decay": 0.05 if weights.ndim > 1 else 0}
        for name, weights in student.named_parameters()
        if weights.requires_grad
    ]
    return torch.optim.AdamW(groups, betas=(0.9, 0.99), fused=True)


def _rate(step: int, steps: int) -> float:
    """The share of the peak learning rate: a short climb, then half a cosine."""
    return min(1, step / WARM_UP) * (1 + math.cos(math.pi * step / steps)) / 2


def _losses(student: Student, photos: Tensor, probabilities: Tensor, features: Tensor) -> Tensor:
    """Divergence from the target labels, and squared error from the teacher's features."""
    with torch.autocast("cpu", torch.bfloat16):
        logits, estimates = student(photos)
    surprise = (probabilities + 1e-8).log() - logits.float().log_softmax(1)
    seen = features.abs().sum(1, keepdim=True) > 0
    error = (estimates.float() - features).square() * seen
    return torch.stack([(probabilities * surprise).sum(1).mean(), error.mean()])


@torch.inference_mode()
def _score(student: nn.Module, photos: list[Photo], work: Path) -> str:
    pixels, labeller = load(work / "photos.npy"), Labeller(student)
    label_maps = {
        photo: labeller(pixels[number])[0].argmax(0).byte().numpy()
        for number, photo in enumerate(photos)
        if photo.held_out
    }
    return accuracy_by_source(label_maps)
