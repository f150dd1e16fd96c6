import { useRef, useState } from 'preact/hooks';
import type { CaseRow } from '../case-table/data.js';
import { Attempts, Marked } from './attempts.js';

const QUARANTINE_DAYS = 30;

/** The entry comes without `quarantine:`, which a policy may hold only once. */
function Quarantine({ choice }: { choice: NonNullable<CaseRow['quarantineAs']> }) {
  const [isCopied, setCopied] = useState(false);
  const block = useRef<HTMLPreElement>(null);
  const until = new Date(Date.now() + QUARANTINE_DAYS * 86_400_000).toISOString().slice(0, 10);
  const keys = Object.entries(choice).map(([key, name]) => `${key}: ${JSON.stringify(name)}`);
  const entry = `  - { ${keys.join(', ')}, until: ${until}, reason: flaky }\n`;
  const copy = () => {
    // Where the clipboard is refused, the entry is left selected.
    if (block.current) getSelection()?.selectAllChildren(block.current);
    navigator.clipboard?.writeText(entry).then(
      () => setCopied(true),
      () => {},
    );
  };
  return (
    <>
      <h3>
        To stop it gating while it is mended, add this under <code>quarantine:</code> in the policy file
      </h3>
      <pre ref={block}>{entry}</pre>
      <button type="button" class="action" onClick={copy}>
        {isCopied ? 'Copied' : 'Copy'}
      </button>
    </>
  );
}

function Texts({ texts }: Pick<CaseRow, 'texts'>) {
  if (!texts)
    return (
      <p class="small">
        With <code>html-outputs</code>, its input, outputs and explanations show here.
      </p>
    );
  if (texts === 'left out')
    return <p class="small">Its texts were cut to keep this page small. The cases above it in the table came first.</p>;
  const { input, inputBefore, pairs } = texts;
  return (
    <>
      {input && <h3>{inputBefore ? 'Input, with what changed' : 'Input'}</h3>}
      {input && <Marked before={inputBefore} after={input} />}
      {pairs.map((pair) => (
        <Attempts key={pair.title} {...pair} />
      ))}
    </>
  );
}

/** Consecutive runs with the same result share a line. */
function EachRun({ runs, names, isScore }: { runs: (number | null)[]; names: string[]; isScore?: boolean }) {
  const starts = [...runs.keys()].filter((at) => runs[at] !== runs[at - 1]);
  const stretches = starts.map((from, at) => ({
    from,
    to: (starts[at + 1] ?? runs.length) - 1,
    value: runs[from] ?? null,
  }));
  return (
    <>
      <h3>By run, newest first</h3>
      <ul class="each-run">
        {stretches.toReversed().map(({ from, to, value }) => (
          <li key={from}>
            <b>{value === null ? 'no result' : isScore ? value : `${Math.round(100 * value)}%`}</b> {names[from]}
            {to > from && ` to ${names[to]}`}
          </li>
        ))}
      </ul>
    </>
  );
}

export function OpenCase({ row, runs }: { row: CaseRow; runs: string[] }) {
  return (
    <>
      {row.slices.length > 0 && <p class="small">{row.slices.join(' · ')}</p>}
      <Texts texts={row.texts} />
      {row.runs && <EachRun runs={row.runs} names={runs} isScore={row.isScore} />}
      {row.quarantineAs && <Quarantine choice={row.quarantineAs} />}
    </>
  );
}
