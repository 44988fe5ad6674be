# The texts in this file are model-written for this project.
labels:
  app_reviews:
    "1": "1 Stern"
    "2": "2 Sterne"
    "3": "3 Sterne"
    "4": "4 Sterne"
    "5": "5 Sterne"
  imdb:
    "negative": "negativ"
    "positive": "positiv"
  ag_news:
    "world": "Welt"
    "sports": "Sport"
    "business": "Wirtschaft"
    "science": "Wissenschaft"
  trec:
    "abbreviation": "Abkürzung"
    "entity": "Sache"
    "description": "Beschreibung"
    "person": "Person"
    "location": "Ort"
    "number": "Zahl"
  race:
    "A": "A"
    "B": "B"
    "C": "C"
    "D": "D"
