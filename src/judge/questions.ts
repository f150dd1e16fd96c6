import { groupBy, groupsOf } from '../model/collections.js';
import { type Finding, finding } from '../model/finding.js';
import type { FindingCode } from '../model/finding-codes.js';
import { type Message, say } from '../model/message.js';
import type { JudgedPair, Question } from '../model/run.js';
import type { EvalReport, QuestionReport } from '../report/types/report.js';

function resultOf({ a, b, winners }: JudgedPair) {
  const [forA, forB] = [winners.includes(a), winners.includes(b)];
  if (forA === forB) return forA ? 'splits' : 'ties';
  return forA ? 'winsA' : 'winsB';
}

export function questionsOf(questions: Question[]): QuestionReport[] {
  return [...groupBy(questions, ({ question }) => question)].map(([question, asked]) => {
    const pairs = asked.flatMap((each) => each.pairs);
    const results = groupsOf(pairs, ({ a, b, on }) => JSON.stringify([a, b, on])).map((same) => {
      const [{ a, b, on }] = same;
      const result = { a, b, on, winsA: 0, winsB: 0, ties: 0, splits: 0 };
      for (const pair of same) result[resultOf(pair)]++;
      return result;
    });
    return { question, error: asked.find(({ error }) => error)?.error, results };
  });
}

export function answersIn({ id, questions }: EvalReport): Finding[] {
  const answer = (code: FindingCode, message: Message) => finding('answer', code, message, { subject: { eval: id } });
  return questions.flatMap(({ question, error, results }) => [
    ...results.map(({ a, b, on, winsA, winsB, ties, splits }) =>
      answer(
        'pairwise',
        say`${question} On ${on}, wins: ${b} ${winsB}, ${a} ${winsA}; ties: ${ties}; splits: ${splits}.`,
      ),
    ),
    ...(error ? [answer('pairwise-judge-failed', say`${question} The judge failed: ${error}.`)] : []),
  ]);
}
