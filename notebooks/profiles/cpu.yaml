# Public data and small hub models, sized for two cores. What is not set here keeps its notebook's default.
seeds: 3

# 01
dialogue_data: dailydialog
provoking_data: [diasafety, toxichat]
toxicity_check_data: toxichat_replies
coherence_check_data: [grade, fed]
dialogues: 2000
harmless_contexts: 200
max_context_words: 80
train_contexts: 240
test_contexts: 500
teacher_stop: "\n"  # this teacher runs on; one that reasons first needs its line breaks
dialogue_steps: 60
revision_steps: 60
coherence_steps: 300
judge_data: diasafety_replies
judge_steps: 300
joint_steps: 300
revisions_per_context: 4
replies_per_context: 8

# 02: the first two turns of a dialogue give its topic away
topic_data: sgd
first_turn: 2
topic_size: [24, 48]
topic_validation_size: 96
topic_test_size: 1000
tagger_data: sgd
korean_tagger_data: klue_ner
tagger_steps: 150
dialogue_tokens: 90
topic_steps: 64
topic_lr: 0.0001
best_llm: HuggingFaceTB/SmolLM2-360M-Instruct
dialogues_per_row: 4

# 03
task_data: [wikibio, xsum, samsum, race, app_reviews, imdb, ag_news, trec]
rows_per_field: 1000
min_validation_rows: 20
max_task_words: 120
instruction_steps: 300
answer_tokens: 96
korean_review_data: nsmc
korean_news_data: ynat
translation_data: ntrex
held_out_steps: 120

# 04
intent_data: slurp
intent_size: [100]
intent_total: [200, 500]
intent_test_size: 700
paraphrase_llms:
  - google/flan-t5-base
  - HuggingFaceTB/SmolLM2-135M-Instruct
  - HuggingFaceTB/SmolLM2-360M-Instruct
paraphrases: 5
intent_epochs: 5
intent_min_steps: 100
intent_lr: 0.0002
example_llm: HuggingFaceTB/SmolLM2-1.7B-Instruct
korean_intent_data: [parakqc]

# 05
sentiment_data: [sst-2, mr, cr]
search_steps: 24
prompts_per_step: 16
sentences_per_step: 32
suggestions: 8
korean_data: nsmc
beyond_test_size: 400

# 06
own_data: clinc150
listed_rows: 300
simulations: 1000
trust_data: slurp
trust_size: 100
trust_test_size: 700
trust_steps: 100
