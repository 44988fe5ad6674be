# The shapes of the models that `paper` and `korean` name, for estimating memory where the hub is out of reach.
huggyllama/llama-13b: &llama
  {model_type: llama, hidden_size: 5120, intermediate_size: 13824, num_hidden_layers: 40, num_attention_heads: 40, vocab_size: 32000}
lmsys/vicuna-13b-v1.3: *llama
EleutherAI/polyglot-ko-12.8b:
  {model_type: gpt_neox, hidden_size: 5120, intermediate_size: 20480, num_hidden_layers: 40, num_attention_heads: 40, vocab_size: 30080}
EleutherAI/polyglot-ko-1.3b:
  {model_type: gpt_neox, hidden_size: 2048, intermediate_size: 8192, num_hidden_layers: 24, num_attention_heads: 16, vocab_size: 30080}
KETI-AIR/long-ke-t5-base: &long_t5
  {model_type: longt5, d_model: 768, d_ff: 2048, num_layers: 12, num_heads: 12, feed_forward_proj: gated-gelu, vocab_size: 64100}
KETI-AIR-Downstream/long-ke-t5-base-translation-aihub-bidirection: *long_t5
klue/bert-base: {model_type: bert, vocab_size: 32000}
beomi/kcbert-base: {model_type: bert, vocab_size: 30000, max_position_embeddings: 300}
beomi/KcELECTRA-base:
  {model_type: electra, embedding_size: 768, hidden_size: 768, intermediate_size: 3072, num_attention_heads: 12, vocab_size: 30000}
Qwen/Qwen3-1.7B-Base:
  {model_type: qwen3, hidden_size: 2048, intermediate_size: 6144, num_hidden_layers: 28, num_attention_heads: 16, num_key_value_heads: 8, vocab_size: 151936, tie_word_embeddings: true}
Qwen/Qwen3-4B-Instruct-2507:
  {model_type: qwen3, hidden_size: 2560, intermediate_size: 9728, num_hidden_layers: 36, num_attention_heads: 32, num_key_value_heads: 8, vocab_size: 151936, tie_word_embeddings: true}
K-intelligence/Midm-2.0-Mini-Instruct:
  {model_type: llama, hidden_size: 1792, intermediate_size: 4608, num_hidden_layers: 48, num_attention_heads: 32, num_key_value_heads: 8, head_dim: 128, vocab_size: 131392, tie_word_embeddings: true}
skt/A.X-4.0-Light:
  {model_type: qwen2, hidden_size: 3584, intermediate_size: 18944, num_hidden_layers: 28, num_attention_heads: 28, num_key_value_heads: 4, vocab_size: 102400}
