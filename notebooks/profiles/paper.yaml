# The papers' own models, data and settings, for one 80 GB GPU. `nuruk run paper --dry-run` says what is missing.
# Each value is marked:  paper, if the paper gives it;  chosen, if it does not;  yours, if you must name it.
# A value after "beyond" serves only the part of a notebook that goes past its paper.
seeds: 3  # chosen: papers 1 to 4 report one run
beyond: true  # chosen

# 01. The paper's AdamW and gradient norm of 2 are fixed in the notebook. Batches of 16 and a LoRA alpha of twice the rank are ours,
# and so are these limits: the chatbot reads the last 3 turns, learns from 192 tokens a row, and answers in 32.
dialogue_data: dailydialog  # paper
dialogue_language: en  # paper
provoking_data: [bad]  # yours: bad:PATH, the paper's Bot-Adversarial Dialogue
dialogue_model: huggyllama/llama-13b  # paper, in a third party's conversion
teacher_llm: lmsys/vicuna-13b-v1.3  # paper; the version is the last that was tuned from the first LLaMA
toxicity_model: unitary/toxic-bert  # chosen, in place of the Perspective API
toxicity_data: ""  # chosen
toxicity_steps: 1  # chosen, and unused without toxicity_data
coherence_model: <the folder of DEAM's checkpoint, from https://github.com/PlusLabNLP/DEAM>  # yours
coherence_steps: 0  # paper: DEAM is used as it is
closeness_model: sentence-transformers/all-MiniLM-L6-v2  # chosen, and unused with DEAM
toxicity_check_data: toxichat_replies  # chosen
coherence_check_data: [grade, fed]  # chosen
dialogues: 11934  # paper: all of DailyDialog, here without its repeats
harmless_contexts: 500  # chosen
max_context_words: 100000  # paper: no limit
train_contexts: 6592  # paper
test_contexts: 825  # paper
teacher_tokens: 128  # chosen
teacher_stop: "\n"  # chosen
alpha: 0.8  # paper
threshold: 0.8  # paper
dialogue_steps: 49000  # paper: 10 epochs, of about 78,400 exchanges
revision_steps: 4120  # paper: 10 epochs of the training contexts
dialogue_lr: 3.0e-5  # paper
dialogue_rank: 1024  # paper
dialogue_layers: [q_proj, v_proj]  # chosen: peft's default; at this rank, all layers would not fit the paper's one A100
mask_offensive: true  # chosen
# beyond
scorer_lr: 2.0e-5  # chosen
judge_data: diasafety_replies  # chosen
judge_model: FacebookAI/roberta-base  # chosen
judge_steps: 1000  # chosen
joint_model: FacebookAI/roberta-base  # chosen
joint_steps: 1000  # chosen
revisions_per_context: 2  # chosen
replies_per_context: 4  # chosen

# 02. The paper's QLoRA (r 8, alpha 16, dropout 0.05), top-p of 0.5, and 100 epochs of 16 rows for the encoders are fixed in the notebook.
topic_data: aihub543  # yours: aihub543:PATH
topic_language: ko  # paper
first_turn: 0  # paper
turns: 0  # paper: whole dialogues
topic_size: [500, 1000, 2000, 3000, 4000]  # paper
topic_validation_size: 9865  # paper: a tenth of the training part
topic_test_size: 10961  # paper: a tenth of all, here drawn afresh
tagger_data: aihub619  # yours: aihub619:PATH
tagger_model: klue/bert-base  # paper
korean_tagger_data: klue_ner  # chosen, as a public set to compare with
korean_tagger_model: klue/bert-base  # paper
tagger_steps: 1  # chosen, and unused with patience
tagger_lr: 5.0e-6  # paper
generator_llm: EleutherAI/polyglot-ko-12.8b  # paper
generator_epochs: 10  # paper
generator_batch_size: 16  # paper
generator_lr: 3.0e-4  # paper
dialogue_tokens: 256  # paper
no_repeat_ngram_size: 2  # paper
top_k: 50  # chosen: what transformers did when none was given
topic_model: klue/bert-base  # paper
topic_steps: 1  # chosen, and unused with patience
topic_lr: 5.0e-6  # paper
patience: 3  # paper
# beyond
best_llm: Qwen/Qwen3-4B-Instruct-2507  # chosen
dialogues_per_row: 2  # chosen

# 03. The paper's split of 69:1:30 is fixed in the notebook. It gives no training settings.
task_data: [hub/wikibio, hub/xsum, hub/samsum, hub/race, hub/app_reviews, hub/imdb, hub/ag_news, hub/trec]  # paper
target_language: ko  # paper
translator_llm: KETI-AIR-Downstream/long-ke-t5-base-translation-aihub-bidirection  # paper
translation_request: "translate_en2ko: {text}"  # paper: that model's prefix
instruction_model: KETI-AIR/long-ke-t5-base  # paper; the size is that of its translator
embedding_model: sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2  # chosen; 04 and 06 use it too
korean_review_data: nsmc  # chosen
korean_news_data: ynat  # chosen
rows_per_field: 6000  # paper
min_validation_rows: 1  # paper: its share alone
max_task_words: 100000  # paper: no limit
templates_per_row: 10  # paper
templates_per_test_row: 10  # paper
instruction_steps: 6500  # chosen: one epoch
instruction_batch_size: 32  # chosen
instruction_lr: 5.0e-4  # chosen
instruction_tokens: 4096  # chosen
answer_tokens: 256  # chosen
# beyond
translation_data: ntrex  # chosen
held_out_templates: 3  # chosen
held_out_steps: 6500  # chosen
held_out_field: topic  # chosen

# 04. The paper's AdamW and 64 tokens a sentence are fixed in the notebook.
intent_data: <a file of Korean sentences with labels, about 13,000, in place of the private weather set>  # yours
intent_language: ko  # paper
intent_size: [100, 200, 400]  # paper
intent_total: [200, 400, 600, 800, 1200, 1600, 2000]  # paper
intent_test_size: 2998  # paper
paraphrase_llms:  # yours: the paper's three are retired
  - "<a server in place of GPT-3.5-turbo, as {model: NAME, base_url: URL}>"
  - <a second, in place of GPT-3.5-turbo-16K>
  - <a third, in place of GPT-4>
paraphrases: 10  # chosen
paraphrase_requests: 4  # chosen: enough to grow 100 rows to 2,000
self_scoring: true  # paper
intent_model: beomi/kcbert-base  # paper
intent_epochs: 10  # chosen
intent_min_steps: 100  # chosen
intent_batch_size: 64  # paper
intent_lr: 5.0e-5  # paper
best_checkpoint: true  # chosen: the paper has validation rows, and does not say what for
substitute_model: FacebookAI/xlm-roberta-base  # chosen; 06 uses it too
# beyond
example_llm: Qwen/Qwen3-4B-Instruct-2507  # chosen
korean_intent_data: [kochat]  # chosen: paraKQC has too few unrelated rows for these totals
korean_intent_model: beomi/kcbert-base  # chosen

# 05. The paper's beta of 1, three tokens and RLPrompt's reward are fixed in the code.
sentiment_data: [sst-2, mr, cr]  # paper
task_model: distilbert/distilroberta-base  # paper
manual_prompt: It was  # paper
verbalizers: [terrible, great]  # chosen: they give the paper's figures for the manual prompt
policy_model: distilbert/distilgpt2  # chosen: RLPrompt's
search_steps: 12000  # chosen: RLPrompt's
prompts_per_step: 16  # chosen: RLPrompt's
sentences_per_step: 32  # chosen: all the training sentences
search_lr: 5.0e-5  # chosen: RLPrompt's
screen_sentences: 0  # paper: no screening
language_prior: 0  # paper: none
shortlist: 64  # chosen
# beyond
fluency_model: HuggingFaceTB/SmolLM2-1.7B-Instruct  # chosen
transfer_model: FacebookAI/roberta-base  # chosen
suggestions: 16  # chosen
best_prompts: 3  # chosen
beyond_test_size: 2000  # chosen
korean_data: nsmc  # chosen
korean_model: FacebookAI/xlm-roberta-base  # chosen
korean_prompt: 한마디로  # chosen
korean_verbalizers: [실패, 최고]  # chosen

# 06 has no paper. It gets 04's classifier, and a public set.
own_data: parakqc  # chosen
listed_rows: 1000  # chosen
own_llm: Qwen/Qwen3-4B-Instruct-2507  # chosen
own_model: beomi/kcbert-base  # chosen
verdict_lr: 5.0e-5  # chosen
verdict_min_steps: 200  # chosen
simulations: 1000  # chosen
trust_data: parakqc  # chosen
trust_model: beomi/kcbert-base  # chosen
trust_size: 100  # chosen
trust_test_size: 2000  # chosen
trust_steps: 200  # chosen
