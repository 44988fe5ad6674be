# What features.py runs. The large run has ten times each `scaled` value; the rest is as in `quick`.
"01":
  fixed: {dialogue_data: dailydialog, provoking_data: [diasafety], teacher_stop: "\n"}
  scaled: {dialogues: 60, harmless_contexts: 4, train_contexts: 8, test_contexts: 4, dialogue_steps: 1, revision_steps: 1, coherence_steps: 10}
"02":
  fixed: {topic_data: sgd_other, tagger_data: sgd_other, turns: 2, generator_epochs: 1, dialogue_tokens: 40}
  scaled: {topic_size: [7], topic_validation_size: 2, topic_test_size: 10, topic_steps: 2}
"03":
  fixed: {task_data: [xsum, race, app_reviews, trec], max_task_words: 100}
  scaled: {rows_per_field: 10, instruction_steps: 2}
"04":
  fixed: {intent_data: clinc150, paraphrase_llms: [google/flan-t5-small, HuggingFaceTB/SmolLM2-135M-Instruct], intent_epochs: 1}
  scaled: {intent_size: [10], intent_total: [15], intent_test_size: 30, intent_min_steps: 1}
"05":
  fixed: {sentiment_data: [cr]}
  scaled: {search_steps: 2}
