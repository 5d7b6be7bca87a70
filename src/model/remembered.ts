const MOST_ANSWERS = 2_000;

/** Keeps a pure function's latest answers, for texts that a page repeats in row after row. */
export function remembered<Answer>(work: (text: string) => Answer): (text: string) => Answer {
  const answers = new Map<string, Answer>();
  return (text) => {
    const known = answers.get(text);
    if (known !== undefined || answers.has(text)) return known as Answer;
    if (answers.size >= MOST_ANSWERS) answers.clear();
    const answer = work(text);
    answers.set(text, answer);
    return answer;
  };
}
