// Both sides' outputs, with the differences marked.

import { diffWordsWithSpace } from 'diff';
import { useState } from 'preact/hooks';
import type { ShownSide, ShownTexts } from '../case-table/data.js';

/** Texts that differ in more words than this have nothing worth marking. */
const MOST_EDITS = 1000;

interface Compared {
  before?: string;
  after?: string;
  /** The one side to show. Without it, both are shown as one text. */
  only?: 'before' | 'after';
}

export function Marked({ before, after, only }: Compared) {
  const parts = before && after ? diffWordsWithSpace(before, after, { maxEditLength: MOST_EDITS }) : undefined;
  const marked = parts?.map(({ added, removed, value }, at) => {
    if (added) return only !== 'before' && <ins key={at}>{value}</ins>;
    return removed ? only !== 'after' && <del key={at}>{value}</del> : value;
  });
  return <pre>{marked ?? (only === 'before' ? before : after)}</pre>;
}

function Grade({ name, passed, value, explanation }: ShownSide['kept'][number]['grades'][number]) {
  return (
    <li>
      {passed !== undefined && <span data-state={passed ? 'pass' : 'fail'}>{passed ? 'passed' : 'failed'}</span>}{' '}
      <b>{name}</b> {value !== undefined && Number(value.toPrecision(3))}
      {explanation && <p class="whole">{explanation}</p>}
    </li>
  );
}

function Side({ side, at, choose, ...compared }: Compared & { side: ShownSide; at: number; choose(at: number): void }) {
  const { title, attempts, kept } = side;
  const attempt = kept[at];
  return (
    <div>
      <h4>
        {title}{' '}
        {kept.map(({ outcome }, index) => (
          <button
            key={index}
            type="button"
            class="attempt"
            data-state={outcome}
            aria-pressed={index === at}
            onClick={() => choose(index)}
          >
            {outcome}
          </button>
        ))}
      </h4>
      {attempts > kept.length && (
        <p class="small">
          {kept.length} of its {attempts} attempts are kept.
        </p>
      )}
      {attempt?.output ? <Marked {...compared} /> : <p class="small">The results hold no output for this attempt.</p>}
      {attempt?.reason && <p class="whole">{attempt.reason}</p>}
      <ul class="grades">
        {attempt?.grades.map((grade) => (
          <Grade key={grade.name} {...grade} />
        ))}
      </ul>
    </div>
  );
}

export function Attempts({ title, before, after }: ShownTexts['pairs'][number]) {
  const [[ofBefore, chooseBefore], [ofAfter, chooseAfter]] = [useState(0), useState(0)];
  const outputs = { before: before?.kept[ofBefore]?.output, after: after.kept[ofAfter]?.output };
  return (
    <>
      <h3>{title ?? 'Output'}</h3>
      {before && outputs.before && outputs.after && outputs.before !== outputs.after && (
        <p class="small key">
          <span class="only-before">only in {before.title}</span> <span class="only-after">only in {after.title}</span>
        </p>
      )}
      <div class="sides">
        {before && <Side side={before} at={ofBefore} choose={chooseBefore} only="before" {...outputs} />}
        <Side side={after} at={ofAfter} choose={chooseAfter} only="after" {...outputs} />
      </div>
    </>
  );
}
