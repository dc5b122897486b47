"""A checkpoint with the words model's layout and width, but one small layer of random weights."""

import io

import numpy as np
from safetensors.numpy import save_file
from sentencepiece import SentencePieceTrainer

from sketchscape.labelling.words import hub
from sketchscape.labelling.words.encoding import PHRASE_TOKENS, TOKEN_SIDE, WIDTH

HIDDEN = 32
VOCABULARY = 300


def write_published(folder):
    """Write the two files that the hub has, and return a calibration that fits them."""
    random = np.random.default_rng(0)
    tensors, calibration = {}, {}

    def noise(*shape):
        return random.standard_normal(shape, np.float32) / np.prod(shape[1:]).item() ** 0.5

    def layer(name, weight):
        tensors[f"{name}.weight"] = weight
        tensors[f"{name}.bias"] = np.zeros(len(weight), np.float32)

    def calibrated(name):
        calibration[name] = np.repeat(np.float32([[0], [4]]), WIDTH, axis=1)

    def mlp(name):
        layer(f"{name}.mlp.fc1", noise(HIDDEN, WIDTH))
        layer(f"{name}.mlp.fc2", noise(WIDTH, HIDDEN))
        calibrated(f"{name}.mlp.fc1")

    norms = [
        "text_model.final_layer_norm",
        "vision_model.post_layernorm",
        "vision_model.head.layernorm",
    ]
    for tower in ("text_model", "vision_model"):
        block = f"{tower}.encoder.layers.0"
        norms += [f"{block}.layer_norm1", f"{block}.layer_norm2"]
        for part in ("q", "k", "v", "out"):
            layer(f"{block}.self_attn.{part}_proj", noise(WIDTH, WIDTH))
        calibrated(f"{block}.self_attn.qkv")
        calibrated(f"{block}.self_attn.out_proj")
        mlp(block)
    for name in norms:
        layer(name, np.ones(WIDTH, np.float32))
    mlp("vision_model.head")
    layer("text_model.head", noise(WIDTH, WIDTH))
    layer("vision_model.embeddings.patch_embedding", noise(WIDTH, 3, 16, 16))
    layer("vision_model.head.attention.out_proj", noise(WIDTH, WIDTH))
    table = noise(VOCABULARY, WIDTH)
    table[:2] = 0  # With nothing for the padding or the places, phrases differ widely.
    tensors |= {
        "text_model.embeddings.token_embedding.weight": table,
        "text_model.embeddings.position_embedding.weight": 0 * noise(PHRASE_TOKENS, WIDTH),
        "vision_model.embeddings.position_embedding.weight": noise(TOKEN_SIDE**2, WIDTH),
        "vision_model.head.attention.in_proj_weight": noise(3 * WIDTH, WIDTH),
        "vision_model.head.attention.in_proj_bias": np.zeros(3 * WIDTH, np.float32),
        "vision_model.head.probe": noise(1, 1, WIDTH),
    }
    save_file(tensors, folder / hub.CHECKPOINT.name)
    (folder / hub.TOKENIZER.name).write_bytes(_tokenizer())
    return calibration


def _tokenizer():
    model = io.BytesIO()
    SentencePieceTrainer.train(
        sentence_iterator=iter(["the quick brown fox jumps over the lazy dog"]),
        model_writer=model,
        model_type="bpe",
        vocab_size=VOCABULARY,
        byte_fallback=True,
        add_dummy_prefix=False,
        pad_id=0,
        eos_id=1,
        bos_id=2,
        unk_id=3,
        minloglevel=2,
    )
    return model.getvalue()
