"""This writes a BERT model as a GGUF file, laid out as llama.cpp's converter does it."""

import json

import gguf
from safetensors.numpy import load_file

F32 = gguf.GGMLQuantizationType.F32
# llama.cpp keeps these in float32 whatever the type of the file.
UNQUANTISED = ("position_embd.weight", "token_types.weight")


def write_gguf(path, folder, matrix_type=F32, architecture="bert", change=lambda writer: None):
    """Write the model in a sentence-transformers folder. `change` may alter the writer first."""
    config = json.loads((folder / "config.json").read_text())
    writer = gguf.GGUFWriter(path, architecture)
    writer.add_block_count(config["num_hidden_layers"])
    writer.add_context_length(config["max_position_embeddings"])
    writer.add_embedding_length(config["hidden_size"])
    writer.add_feed_forward_length(config["intermediate_size"])
    writer.add_head_count(config["num_attention_heads"])
    writer.add_layer_norm_eps(config["layer_norm_eps"])
    writer.add_causal_attention(False)
    writer.add_pooling_type(gguf.PoolingType.MEAN)
    add_vocabulary(writer, (folder / "vocab.txt").read_text("utf-8").split("\n")[:-1])
    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.BERT, config["num_hidden_layers"])
    for original_name, tensor in load_file(folder / "model.safetensors").items():
        if original_name.startswith(("pooler.", "embeddings.position_ids")):
            continue
        name = names.get_name(original_name, try_suffixes=(".weight", ".bias"))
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
