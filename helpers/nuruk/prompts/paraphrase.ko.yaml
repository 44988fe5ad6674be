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
score_rule: "줄마다 번호를 붙이고, 끝에 {mark} 표시와 함께 원래 문장과 뜻이 얼마나 가까운지 0부터 10까지의 숫자로 적어 줘."
label_texts: "\"{label}\" 유형의 문장:\n{texts}"
rival_texts: "다음과 같은 \"{label}\" 유형의 문장은 쓰지 마:\n{texts}"
more_request: "\"{label}\" 유형의 새 문장을 {count}개 써 줘. 표현과 내용은 서로 다르게 해 줘."
label_examples:
  - label: "수리 요청"
    texts: ["부엌 수도꼭지에서 물이 새요", "방문 손잡이 좀 고쳐 줄래?", "월요일에 배관 기사님 불러 줘"]
    rival: "수리 현황"
    rival_texts: ["엘리베이터 다 고쳤어?", "전기 공사는 언제 끝나나요?"]
    more:
      - "안방 창문이 안 닫히는데 손 좀 봐 주세요"
      - "오븐이 고장 나서 점검을 받고 싶어요"
      - "복도 전등 갈아 줄 수 있어?"
      - "현관 도어락 수리 접수해 줘"
      - "세탁기가 멈췄으니 기사님 방문 부탁드립니다"
