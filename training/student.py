"""The network that ships: MobileNetV3-large under a decoder that sees the whole photo."""

import timm
import torch
from timm.layers.config import set_fused_attn
from timm.models.vision_transformer import Block
from torch import Tensor, nn
from torch.nn import functional

from sketchscape.labelling.base import FEATURES
from sketchscape.sketching.labels import LABELS
from training.colours import cell_colours, normalise

BACKBONE = "mobilenetv3_large_100.ra_in1k"
CONTEXT_WIDTH = 192
DECODER_WIDTH = 160


class Student(nn.Module):
    """Photos in 0..1 to label logits at stride 4 and features at stride 16.

    A number in a name is a stride.
    """

    def __init__(self) -> None:
        super().__init__()
        backbone = timm.create_model(BACKBONE, pretrained=True)
        _avoid_slow_gradients(backbone)
        stages = list(backbone.get_submodule("blocks").children())
        stem = [backbone.get_submodule(name) for name in ("conv_stem", "bn1")]
        # Edges and textures need no retraining, and these stages would cost the most to train.
        self.frozen4 = nn.Sequential(*stem, *stages[:2]).requires_grad_(False)
        self.frozen8 = stages[2].requires_grad_(False)
        self.backbone16 = nn.Sequential(*stages[3:5])
        self.backbone32 = nn.Sequential(*stages[5:])

        self.context = _Context(960)
        self.join16 = _convolution(CONTEXT_WIDTH + 112 + 40, DECODER_WIDTH)
        self.mix16 = _convolution(DECODER_WIDTH, DECODER_WIDTH, 3)
        self.features = nn.Conv2d(DECODER_WIDTH, FEATURES, 1)
        self.narrow16 = nn.Conv2d(DECODER_WIDTH, 32, 1)
        self.mix8 = nn.Sequential(_convolution(32 + 40, 48), _convolution(48, 32, 3))
        self.colour4 = nn.Conv2d(3, 8, 1)
        self.mix4 = _convolution(32 + 24 + 8, 32)
        self.labels16 = nn.Conv2d(DECODER_WIDTH, len(LABELS), 1)
        self.labels4 = nn.Conv2d(32, len(LABELS), 1)
        self.train()

    def train(self, mode: bool = True) -> "Student":
        super().train(mode)
        self.frozen4.eval()
        self.frozen8.eval()
        return self

    def forward(self, photos: Tensor) -> tuple[Tensor, Tensor]:
        return self.decode(*self.stem(photos))

    def stem(self, photos: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        """The colours of the photos' cells, and what the frozen stages make of the photos."""
        at4 = self.frozen4(normalise(photos))
        return cell_colours(photos), at4, self.frozen8(at4)

    def decode(self, cells: Tensor, at4: Tensor, at8: Tensor) -> tuple[Tensor, Tensor]:
        at16 = self.backbone16(at8)
        context = self.context(self.backbone32(at16))

        coarse = self.join16(torch.cat([_enlarge(context), at16, functional.avg_pool2d(at8, 2)], 1))
        coarse = coarse + self.mix16(coarse)
        fine = self.mix8(torch.cat([_enlarge(self.narrow16(coarse)), at8], 1))
        colour = self.colour4(normalise(cells))
        fine = self.mix4(torch.cat([_enlarge(fine), at4, colour], 1))
        return self.labels4(fine) + _enlarge(self.labels16(coarse), 4), self.features(coarse)


class _Context(nn.Module):
    """Self-attention over the 8x8 map: a reflection is water because of what lies above it."""

    def __init__(self, inputs: int) -> None:
        super().__init__()
        self.embed = nn.Sequential(
            nn.Conv2d(inputs, CONTEXT_WIDTH, 1, bias=False), nn.BatchNorm2d(CONTEXT_WIDTH)
        )
        self.position = nn.Parameter(0.2 * torch.randn(CONTEXT_WIDTH, 8, 8))
        set_fused_attn(False)  # Its gradient is slow on a CPU.
        self.layers = nn.Sequential(*(Block(CONTEXT_WIDTH, 4, mlp_ratio=2) for _ in range(2)))

    def forward(self, maps: Tensor) -> Tensor:
        tokens: Tensor = self.layers((self.embed(maps) + self.position).flatten(2).mT)
        return torch.unflatten(tokens.mT, 2, (8, 8))


class _Float32(nn.Module):
    """Keeps a layer out of bfloat16."""

    def __init__(self, layer: nn.Module) -> None:
        super().__init__()
        self.layer = layer

    def forward(self, maps: Tensor) -> Tensor:
        with torch.autocast("cpu", enabled=False):
            result: Tensor = self.layer(maps.float())
        return result.to(maps.dtype)


def _avoid_slow_gradients(backbone: nn.Module) -> None:
    """Steer round the depthwise gradients that oneDNN has no bfloat16 kernel for.

    They would take two thirds of each step.
    """
    for name, layer in list(backbone.named_modules()):
        if not isinstance(layer, nn.Conv2d) or layer.groups == 1:
            continue
        if layer.stride != (1, 1) and layer.groups >= 240:  # Narrower ones are frozen.
            backbone.set_submodule(name, _Float32(layer))
        elif layer.kernel_size == (5, 5):
            layer.requires_grad_(False)


def _convolution(inputs: int, outputs: int, size: int = 1) -> nn.Sequential:
    return nn.Sequential(
        nn.Conv2d(inputs, outputs, size, padding=size // 2, bias=False),
        nn.BatchNorm2d(outputs),
        nn.ReLU(),
    )


def _enlarge(maps: Tensor, times: int = 2) -> Tensor:
    """Bilinear upsampling."""
    return functional.interpolate(maps, scale_factor=times, mode="bilinear")
