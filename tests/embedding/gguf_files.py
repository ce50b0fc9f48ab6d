"""This writes a BERT model as a GGUF file, laid out as llama.cpp's converter does it."""

import json

import gguf
from safetensors.numpy import load_file

F32 = gguf.GGMLQuantizationType.F32
# llama.cpp keeps these in float32 whatever the type of the file.
UNQUANTISED = ("position_embd.weight", "token_types.weight")


def convert(folder, path, matrix_type=F32):
    """Write the model that is in a sentence-transformers folder."""
    config = json.loads((folder / "config.json").read_text())
    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.BERT, config["num_hidden_layers"])
    tensors = {
        names.get_name(name, try_suffixes=(".weight", ".bias")): tensor
        for name, tensor in load_file(folder / "model.safetensors").items()
        if not name.startswith(("pooler.", "embeddings.position_ids"))
    }
    pieces = (folder / "vocab.txt").read_text("utf-8").split("\n")[:-1]
    return write_gguf(path, tensors, pieces, config["num_attention_heads"], matrix_type)


def write_gguf(
    path, tensors, pieces, heads, matrix_type=F32, architecture="bert", change=lambda writer: None
):
    """Write the tensors and the vocabulary. `change` may first alter the writer's values."""
    path.parent.mkdir(parents=True, exist_ok=True)
    writer = gguf.GGUFWriter(path, architecture)
    inner_width, width = tensors["blk.0.ffn_up.weight"].shape
    writer.add_block_count(sum(name.endswith("ffn_up.weight") for name in tensors))
    writer.add_context_length(len(tensors["position_embd.weight"]))
    writer.add_embedding_length(width)
    writer.add_feed_forward_length(inner_width)
    writer.add_head_count(heads)
    writer.add_layer_norm_eps(1e-12)
    writer.add_causal_attention(False)
    writer.add_pooling_type(gguf.PoolingType.MEAN)
    add_vocabulary(writer, pieces)
    for name, tensor in tensors.items():
        tensor_type = matrix_type if tensor.ndim == 2 and name not in UNQUANTISED else F32
        writer.add_tensor(name, gguf.quantize(tensor, tensor_type), raw_dtype=tensor_type)
    change(writer)
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()
    return path


def add_vocabulary(writer, pieces):
    """Mark the start of a word with `▁`, where BERT marks its other pieces with `##`."""
    tokens, token_types = [], []
    for piece in pieces:
        is_bracketed = piece.startswith("[") and piece.endswith("]")
        is_special = piece in ("[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]")
        token_types.append(gguf.TokenType.CONTROL if is_special else gguf.TokenType.NORMAL)
        if is_bracketed:
            tokens.append(piece)
        else:
            tokens.append(piece[2:] if piece.startswith("##") else f"▁{piece}")
    writer.add_tokenizer_model("bert")
    writer.add_token_list(tokens)
    writer.add_token_types(token_types)
    writer.add_token_type_count(2)
    writer.add_pad_token_id(pieces.index("[PAD]"))
    writer.add_unk_token_id(pieces.index("[UNK]"))
    writer.add_bos_token_id(pieces.index("[CLS]"))
    writer.add_sep_token_id(pieces.index("[SEP]"))
    writer.add_mask_token_id(pieces.index("[MASK]"))
