# Model-written for this project.
request: "Write {count} different paraphrases of: {text}"
keyword_rule: "Keep these words, in this order: {keywords}"
examples:
  - text: "book a table in Leeds for Friday"
    keywords: ["Leeds", "Friday"]
    paraphrases:
      - "can you reserve a table in Leeds for Friday"
      - "I need a restaurant booking in Leeds on Friday"
      - "please get me a table somewhere in Leeds this Friday"
      - "find us seats at a Leeds restaurant for Friday"
      - "I'd like to dine in Leeds on Friday, so reserve a table"
  - text: "how long does the battery last"
    keywords: ["battery"]
    paraphrases:
      - "how many hours will the battery keep going"
      - "tell me when the battery runs out"
      - "what is the battery life"
      - "for how long can I use the battery"
      - "do you know how much time the battery gives me"
judge_instruction: "Rate from 0 to 10 how close two sentences are in meaning. Answer with the number only."
judge_request: "A: {source}\nB: {text}"
judge_examples:
  - {source: "how long does the battery last", text: "what is the battery life", score: 9}
  - {source: "how long does the battery last", text: "where can I buy a battery", score: 2}
  - {source: "book a table for Friday", text: "is a table free on Friday", score: 6}
score_rule: "Number the lines. End each with {mark} and a number from 0 to 10 for how close its meaning is to the original's."
label_texts: "Sentences of the kind \"{label}\":\n{texts}"
rival_texts: "Do not write any of the kind \"{label}\", such as:\n{texts}"
more_request: "Write {count} new sentences of the kind \"{label}\". Vary the wording and the details."
label_examples:
  - label: "repair request"
    texts: ["the kitchen tap is dripping", "can someone fix my radiator", "send a plumber on Monday"]
    rival: "repair status"
    rival_texts: ["has the lift been fixed yet", "when will the electrician finish"]
    more:
      - "my bedroom window won't close, please have it mended"
      - "I need the oven looked at"
      - "could you get the hall light replaced"
      - "arrange a repair for the broken door lock"
      - "the washing machine has stopped and I want an engineer"
