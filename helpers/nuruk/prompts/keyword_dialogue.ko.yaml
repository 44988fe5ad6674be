# Model-written for this project, after the paper's question-and-answer template.
question: "질문: \"{topic}\"을 주제로, {keywords}를 넣어 자연스러운 대화를 만들어 주세요.\n답변:"
topic_question: "질문: \"{topic}\"을 주제로 자연스러운 대화를 만들어 주세요.\n답변:"
