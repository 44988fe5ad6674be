# Counts of rows, steps, tokens and seeds, which are all that the tests of paper and korean make smaller.
seeds: 1
dialogues: 40
harmless_contexts: 4
train_contexts: 12
test_contexts: 4
teacher_tokens: 48
dialogue_steps: 2
revision_steps: 1
judge_steps: 1
joint_steps: 1
revisions_per_context: 1
replies_per_context: 1

topic_size: [6]
topic_validation_size: 3
topic_test_size: 6
tagger_steps: 40
generator_epochs: 1
dialogue_tokens: 40
topic_steps: 1
dialogues_per_row: 1

rows_per_field: 10
min_validation_rows: 1
max_task_words: 30
templates_per_row: 1
templates_per_test_row: 1
instruction_steps: 1
instruction_batch_size: 2
answer_tokens: 4
held_out_steps: 1

intent_size: [8]
intent_total: [16]
intent_test_size: 16
paraphrases: 3
paraphrase_requests: 1
intent_epochs: 1
intent_min_steps: 1

search_steps: 2
prompts_per_step: 2
sentences_per_step: 4
shortlist: 2
suggestions: 1
best_prompts: 1
beyond_test_size: 8

listed_rows: 84
added_rows: 14
verdict_seeds: 2
verdict_min_steps: 1
verdict_max_steps: 1
simulations: 1
trust_size: 4
trust_test_size: 8
trust_steps: 1
