# The least work that still takes every notebook through every step, with real models.
dialogues: 4
train_contexts: 2
test_contexts: 2
threshold: 0.3
dialogue_steps: 1
revision_steps: 1
coherence_steps: 1
harmless_contexts: 2
judge_steps: 1
joint_steps: 1
revisions_per_context: 1
replies_per_context: 1

topic_size: 6
topic_validation_size: 2
topic_test_size: 4
turns: 2
tagger_steps: 2
korean_tagger_model: sentence-transformers/all-MiniLM-L6-v2
generator_epochs: 1
dialogue_tokens: 6
topic_steps: 1
dialogues_per_row: 1

rows_per_field: 9
templates_per_row: 1
instruction_steps: 1
answer_tokens: 4
held_out_steps: 1

paraphrase_llms: [google/flan-t5-small, HuggingFaceTB/SmolLM2-135M-Instruct, HuggingFaceTB/SmolLM2-135M-Instruct]
intent_size: 2
intent_total: 4
intent_test_size: 8
intent_epochs: 1
paraphrases: 2
intent_min_steps: 1
substitute_model: distilbert/distilroberta-base
embedding_model: sentence-transformers/all-MiniLM-L6-v2
korean_intent_model: sentence-transformers/all-MiniLM-L6-v2

search_steps: 2
prompts_per_step: 2
sentences_per_step: 4
screen_sentences: 2
shortlist: 2
suggestions: 1
best_prompts: 1
beyond_test_size: 4
transfer_model: distilbert/distilgpt2

listed_rows: 56
own_llm: none
added_rows: 14
verdict_seeds: 2
verdict_min_steps: 1
verdict_max_steps: 1
simulations: 1
trust_size: 4
trust_test_size: 8
trust_steps: 1
