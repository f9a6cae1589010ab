"""Download SmolLM3 from huggingface.co and repack it, unquantised, as a GGUF file.

`local-model` runs this in a private environment that has the packages below. llama.cpp has a
general converter, but its binary packages leave it out and it needs PyTorch.
"""

import argparse
import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import gguf
import numpy as np
from huggingface_hub import hf_hub_download
from numpy.typing import NDArray

ARCHITECTURE = gguf.MODEL_ARCH.SMOLLM3
HEADER_LENGTH_BYTES = 8

Json = dict[str, Any]
# NumPy has no bfloat16, so weights are carried as their bit patterns.
Bfloat16Bits = NDArray[np.uint16]


def read_json(path: Path) -> Json:
    """Parse a file that holds one JSON object."""
    content: Json = json.loads(path.read_bytes())
    return content


def read_safetensors(path: Path) -> Iterator[tuple[str, Bfloat16Bits]]:
    """Yield each named tensor, mapped rather than read so that little memory is needed."""
    with path.open("rb") as file:
        header_length = int.from_bytes(file.read(HEADER_LENGTH_BYTES), "little")
        header: Json = json.loads(file.read(header_length))
    header.pop("__metadata__", None)
    data = np.memmap(path, mode="r", offset=HEADER_LENGTH_BYTES + header_length)
    for name, entry in header.items():
        if entry["dtype"] != "BF16":
            message = f"{name} in {path} is {entry['dtype']}, not BF16"
            raise ValueError(message)
        start, end = entry["data_offsets"]
        yield name, data[start:end].view(np.uint16).reshape(entry["shape"])


def interleave_halves(weights: Bfloat16Bits, heads: int) -> Bfloat16Bits:
    """Reorder rows: Transformers rotates the halves of a head, llama.cpp adjacent pairs."""
    by_half = weights.reshape(heads, 2, -1, weights.shape[1])
    return by_half.swapaxes(1, 2).reshape(weights.shape)


def to_float32(weights: Bfloat16Bits) -> NDArray[np.float32]:
    """Widen exactly: a bfloat16 is the upper half of a float32."""
    return (weights.astype(np.uint32) << 16).view(np.float32)


def add_hyperparameters(writer: gguf.GGUFWriter, config: Json) -> None:
    """Describe the shape of the network."""
    writer.add_file_type(gguf.LlamaFileType.MOSTLY_BF16)
    writer.add_block_count(config["num_hidden_layers"])
    writer.add_context_length(config["max_position_embeddings"])
    writer.add_embedding_length(config["hidden_size"])
    writer.add_feed_forward_length(config["intermediate_size"])
    writer.add_head_count(config["num_attention_heads"])
    writer.add_head_count_kv(config["num_key_value_heads"])
    writer.add_layer_norm_rms_eps(config["rms_norm_eps"])
    writer.add_rope_freq_base(config["rope_theta"])


def add_tokenizer(writer: gguf.GGUFWriter, tokenizer: Json, config: Json) -> None:
    """Store the vocabulary, which is Llama 3's with a few tags added."""
    tokens = {
        number: (text, gguf.TokenType.NORMAL)
        for text, number in tokenizer["model"]["vocab"].items()
    }
    for added in tokenizer["added_tokens"]:
        # Control tokens are hidden from the output; <tool_call> and <think> must not be.
        kind = gguf.TokenType.CONTROL if added["special"] else gguf.TokenType.USER_DEFINED
        tokens[added["id"]] = (added["content"], kind)
    in_order = [tokens[number] for number in range(config["vocab_size"])]
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre("llama-bpe")
    writer.add_token_list([text for text, _ in in_order])
    writer.add_token_types([kind for _, kind in in_order])
    writer.add_token_merges([" ".join(pair) for pair in tokenizer["model"]["merges"]])
    writer.add_bos_token_id(config["bos_token_id"])
    writer.add_eos_token_id(config["eos_token_id"])
    writer.add_add_bos_token(value=False)


def add_tensor(writer: gguf.GGUFWriter, name: str, weights: Bfloat16Bits, config: Json) -> None:
    """Store one tensor, already renamed, in the layout that llama.cpp expects."""
    if name.endswith(".attn_q.weight"):
        weights = interleave_halves(weights, config["num_attention_heads"])
    elif name.endswith(".attn_k.weight"):
        weights = interleave_halves(weights, config["num_key_value_heads"])
    if weights.ndim == 1:  # llama.cpp computes norms in float32 only.
        writer.add_tensor(name, to_float32(weights))
    else:
        writer.add_tensor(name, weights, raw_dtype=gguf.GGMLQuantizationType.BF16)


def convert(source: Path, target: Path) -> None:
    """Write the model in the folder `source` to the file `target`."""
    config = read_json(source / "config.json")
    writer = gguf.GGUFWriter(target, gguf.MODEL_ARCH_NAMES[ARCHITECTURE])
    add_hyperparameters(writer, config)
    add_tokenizer(writer, read_json(source / "tokenizer.json"), config)
    names = gguf.get_tensor_name_map(ARCHITECTURE, config["num_hidden_layers"])
    for shard in sorted(source.glob("*.safetensors")):
        for name, weights in read_safetensors(shard):
            add_tensor(writer, names[name.removesuffix(".weight")] + ".weight", weights, config)
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file(progress=True)
    writer.close()


def download(repository: str, folder: Path) -> None:
    """Fetch each file by name, since some mirrors cannot list a repository."""
    index = hf_hub_download(repository, "model.safetensors.index.json", local_dir=folder)
    shards = sorted(set(read_json(Path(index))["weight_map"].values()))
    for name in ("config.json", "tokenizer.json", *shards):
        hf_hub_download(repository, name, local_dir=folder)


def main() -> None:
    """Download what is still missing, then convert."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("repository", help="the model's name on huggingface.co")
    parser.add_argument("downloads", type=Path, help="folder for the downloaded files")
    parser.add_argument("target", type=Path, help="GGUF file to write")
    arguments = parser.parse_args()
    download(arguments.repository, arguments.downloads)
    convert(arguments.downloads, arguments.target)


if __name__ == "__main__":
    main()
