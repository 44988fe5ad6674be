# Model-written for this project.
request: "다음 문장과 뜻이 같은 문장을 {count}개 써 줘: {text}"
keyword_rule: "이 낱말들을 순서대로 꼭 넣어 줘: {keywords}"
examples:
  - text: "금요일에 강남 식당 예약해 줘"
    keywords: ["금요일", "강남"]
    paraphrases:
      - "금요일에 강남에 있는 식당 좀 잡아 줄래?"
      - "금요일에 갈 강남 식당을 예약하고 싶어요"
      - "금요일 강남 음식점에 자리 하나 부탁해"
      - "금요일에 강남에서 밥 먹게 예약 좀 해 주세요"
      - "금요일로 강남 쪽 식당 예약 부탁드립니다"
  - text: "배터리 얼마나 오래 가?"
    keywords: ["배터리"]
    paraphrases:
      - "배터리로 몇 시간이나 쓸 수 있어?"
      - "배터리 사용 시간이 어떻게 되나요?"
      - "배터리가 언제까지 버티는지 알려 줘"
      - "배터리는 한 번 충전하면 얼마나 갑니까?"
      - "배터리 지속 시간이 궁금해"
judge_instruction: "두 문장의 뜻이 얼마나 가까운지 0부터 10까지의 숫자 하나로만 답해 줘."
judge_request: "가: {source}\n나: {text}"
judge_examples:
  - {source: "배터리 얼마나 오래 가?", text: "배터리 지속 시간이 궁금해", score: 9}
  - {source: "배터리 얼마나 오래 가?", text: "배터리는 어디서 사?", score: 2}
  - {source: "금요일에 식당 예약해 줘", text: "금요일에 식당 자리 있어?", score: 6}
