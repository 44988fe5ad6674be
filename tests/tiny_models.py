"""Random-weight models of the real architectures, with a byte-level tokeniser. They need no download."""

CHAT_TEMPLATE = (
    "{% for m in messages %}{{ m.role[0] }}:{{ m.content }}</s>{% endfor %}"
    "{% if add_generation_prompt %}a:{% endif %}"
)
WINDOW = 160
ENCODERS = ("bert", "electra", "roberta", "xlm-roberta", "mpnet")


def tokenizer(architecture, window=WINDOW):
    import tokenizers
    import transformers

    special = ["<pad>", "</s>", "<mask>"]
    alphabet = sorted(tokenizers.pre_tokenizers.ByteLevel.alphabet())
    vocabulary = {token: index for index, token in enumerate([*special, *alphabet, "Ġa", "Ġb"])}
    core = tokenizers.Tokenizer(tokenizers.models.BPE(vocabulary, [("Ġ", "a"), ("Ġ", "b")]))
    core.pre_tokenizer = tokenizers.pre_tokenizers.ByteLevel(add_prefix_space=False)
    core.decoder = tokenizers.decoders.ByteLevel()
    inputs = ["input_ids", "attention_mask"]
    return transformers.PreTrainedTokenizerFast(
        tokenizer_object=core,
        eos_token="</s>",
        mask_token="<mask>",
        pad_token="<pad>" if architecture in ("t5", "longt5", *ENCODERS) else "</s>",
        chat_template=CHAT_TEMPLATE if architecture == "llama" else None,
        # Polyglot's tokeniser hands out token types that its model does not take.
        model_input_names=[*inputs, "token_type_ids"] if architecture == "neox" else inputs,
        model_max_length=window,
    )


def build(architecture, folder, window=WINDOW):
    import torch
    import transformers as t

    if folder.exists():
        return folder
    words = tokenizer(architecture, window)
    ids = {"vocab_size": len(words), "eos_token_id": 1, "bos_token_id": 1, "pad_token_id": 0}
    shape = ids | {
        "hidden_size": 64,
        "num_hidden_layers": 2,
        "num_attention_heads": 4,
        "max_position_embeddings": window,
        "initializer_range": 0.02 if architecture == "bert" else 0.2,
    }
    wide = shape | {"intermediate_size": 128}
    torch.manual_seed(0)
    seq2seq = ids | {"d_model": 64, "d_kv": 16, "d_ff": 128, "num_layers": 2, "num_heads": 4}
    grouped = wide | {"num_key_value_heads": 2, "head_dim": 16}
    kind, settings = {
        "neox": ("gpt_neox", wide),
        "gpt2": ("gpt2", shape),
        "sliding": ("mistral", grouped | {"sliding_window": 8}),
        "mistral": ("mistral", grouped | {"sliding_window": None}),
        "t5": ("t5", seq2seq | {"decoder_start_token_id": 0}),
        "longt5": ("longt5", seq2seq | {"decoder_start_token_id": 0, "local_radius": 7}),
    }.get(architecture, (architecture, wide if architecture in ENCODERS else grouped))
    config = t.AutoConfig.for_model(kind, **settings)
    generator = t.AutoModelForSeq2SeqLM if config.is_encoder_decoder else t.AutoModelForCausalLM
    network = (t.AutoModelForMaskedLM if architecture in ENCODERS else generator).from_config(config)
    network.save_pretrained(folder)
    words.save_pretrained(folder)
    return folder
