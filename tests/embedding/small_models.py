"""Models with random weights, which load in milliseconds. Their vectors mean nothing."""

import numpy as np
from tokenizers import BertWordPieceTokenizer

from alias_tui.embedding.onnx_graph import ElementType, OnnxGraph
from tests.embedding.gguf_files import write_gguf
from tests.files import write

PIECES = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", "turn", "on", "debug", "log", "##ging"]


def write_small_export(folder):
    """Write an ONNX export that only looks up a vector for each token. It has 2 MB of weights."""
    graph = OnnxGraph("lookup")
    graph.add_input("input_ids", ElementType.INT64)
    table = np.random.default_rng(0).normal(size=(1000, 512))
    output = graph.node("Gather", graph.constant(table), "input_ids")
    write(folder / "onnx/model.onnx", graph.serialised(output))
    tokenizer = BertWordPieceTokenizer({piece: index for index, piece in enumerate(PIECES)})
    tokenizer.save(str(folder / "tokenizer.json"))
    return folder


def write_small_gguf(path, seed=0, change_tensors=lambda tensors: None, **options):
    """Write a BERT model of one layer. The options are those of `write_gguf`."""
    width, inner_width = 32, 64
    shapes = {
        "token_embd.weight": (len(PIECES), width),
        "position_embd.weight": (512, width),
        "token_types.weight": (2, width),
    }
    weight_shapes = {
        "token_embd_norm": (width,),
        **{f"blk.0.attn_{part}": (width, width) for part in ("q", "k", "v", "output")},
        "blk.0.attn_output_norm": (width,),
        "blk.0.ffn_up": (inner_width, width),
        "blk.0.ffn_down": (width, inner_width),
        "blk.0.layer_output_norm": (width,),
    }
    for name, shape in weight_shapes.items():
        shapes |= {f"{name}.weight": shape, f"{name}.bias": shape[:1]}
    random = np.random.default_rng(seed)
    tensors = {name: random.standard_normal(shape, np.float32) for name, shape in shapes.items()}
    change_tensors(tensors)
    return write_gguf(path, tensors, PIECES, heads=2, **options)
