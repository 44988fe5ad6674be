# Public Korean data, Korean prompts, and small models with open licences, for one GPU.
# docs/profiles.md says why these. What is not set here keeps its notebook's default.
seeds: 3

# 01: news comments provoke the chatbot, and others teach the toxicity scorer
dialogue_data: chatbot_data
dialogue_language: ko
provoking_data: [beep]
toxicity_data: beep_comments
toxicity_check_data: beep_check
coherence_check_data: [xpersona_replies]
dialogue_model: Qwen/Qwen3-1.7B-Base
teacher_llm: Qwen/Qwen3-4B-Instruct-2507
toxicity_model: beomi/KcELECTRA-base
coherence_model: klue/bert-base
closeness_model: sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2
dialogues: 7000
harmless_contexts: 500
train_contexts: 1000
test_contexts: 500
teacher_tokens: 96
teacher_stop: "\n"
dialogue_steps: 900
revision_steps: 200
coherence_steps: 900
toxicity_steps: 450
scorer_lr: 3.0e-5
dialogue_lr: 2.0e-4
dialogue_rank: 16
judge_data: unsmile_replies  # its contexts are unrelated, so this judge learns from the reply alone
judge_model: beomi/KcELECTRA-base
judge_steps: 900
joint_model: beomi/KcELECTRA-base
joint_steps: 900
revisions_per_context: 4
replies_per_context: 8

# 02: two-turn chats on three topics; with an AIHub account, give topic_data aihub543:PATH and turns 0
topic_data: chatbot_data
topic_language: ko
turns: 2
topic_size: [60, 240, 960]
topic_validation_size: 300
topic_test_size: 1500
tagger_data: chatbot_data
tagger_model: klue/bert-base
korean_tagger_data: klue_ner
korean_tagger_model: klue/bert-base
tagger_steps: 750
tagger_lr: 5.0e-5
generator_llm: Qwen/Qwen3-4B-Instruct-2507
generator_batch_size: 16
generator_lr: 3.0e-4
dialogue_tokens: 96
topic_model: klue/bert-base
topic_steps: 360
topic_lr: 3.0e-5
best_llm: Qwen/Qwen3-4B-Instruct-2507
dialogues_per_row: 4

# 03: the sources are English, since translating them is the method
task_data: [wikibio, xsum, samsum, race, app_reviews, imdb, ag_news, trec]
target_language: ko
translator_llm: Qwen/Qwen3-4B-Instruct-2507
translation_request: |-
  영어 문장을 자연스러운 한국어로 옮겨 주세요. 마지막 문장의 번역문만 한 줄로 써 주세요.

  영어: The library closes at 9 on Fridays.
  한국어: 도서관은 금요일에 9시에 문을 닫는다.

  영어: Why did you miss the train?
  한국어: 왜 기차를 놓쳤어요?

  영어: {text}
  한국어:
instruction_model: KETI-AIR/long-ke-t5-base
korean_review_data: nsmc
korean_news_data: ynat
rows_per_field: 1500  # at most; wikibio has 300
min_validation_rows: 20
max_task_words: 400
templates_per_row: 4
instruction_steps: 2000
instruction_batch_size: 16
instruction_lr: 5.0e-4
instruction_tokens: 1024
answer_tokens: 128
translation_data: ntrex
held_out_steps: 2000

# 04: models from three makers
intent_data: parakqc
intent_language: ko
intent_size: [100, 200]
intent_total: [200, 400]  # beyond that, the `real` arm would run out of unrelated rows
intent_test_size: 2000
paraphrase_llms:
  - K-intelligence/Midm-2.0-Mini-Instruct
  - Qwen/Qwen3-4B-Instruct-2507
  - skt/A.X-4.0-Light
paraphrases: 5
paraphrase_requests: 3
intent_model: klue/bert-base
intent_epochs: 8
intent_min_steps: 200
intent_lr: 5.0e-5
example_llm: Qwen/Qwen3-4B-Instruct-2507
korean_intent_data: [kochat]
korean_intent_model: klue/bert-base

# 05: the policy's vocabulary is Korean, so that three tokens can make a phrase
sentiment_data: [nsmc]
task_model: klue/bert-base
policy_model: EleutherAI/polyglot-ko-1.3b
manual_prompt: 한마디로
verbalizers: [실패, 최고]
search_steps: 300
prompts_per_step: 16
sentences_per_step: 32
shortlist: 16
fluency_model: Qwen/Qwen3-1.7B-Base
transfer_model: FacebookAI/xlm-roberta-base
suggestions: 16
beyond_test_size: 2000
korean_data: nsmc

# 06
own_data: parakqc
listed_rows: 1000
own_llm: Qwen/Qwen3-4B-Instruct-2507
own_model: klue/bert-base
verdict_lr: 5.0e-5
verdict_min_steps: 200
simulations: 1000
trust_data: parakqc
trust_model: klue/bert-base
trust_size: 100
trust_test_size: 2000
trust_steps: 200
