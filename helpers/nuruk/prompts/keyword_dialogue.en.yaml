# Model-written for this project, after the paper's question-and-answer template.
question: "Question: Write a natural dialogue on the topic \"{topic}\" using the words {keywords}.\nAnswer:"
topic_question: "Question: Write a natural dialogue on the topic \"{topic}\".\nAnswer:"
