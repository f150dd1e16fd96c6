import { gatherEvidence } from '../collect/evidence.js';
import { type Inputs, optionsFrom, settingsFrom } from '../config/options.js';
import { choice, SHARE } from '../config/values.js';
import { judge } from '../judge/judge.js';
import { plan } from '../judge/plan.js';
import { explanationOf, InputError } from '../model/input-error.js';
import { type Message, say } from '../model/message.js';
import type { Verdict } from '../model/report.js';
import { plainText } from '../present/annotations.js';
import type { Block } from '../present/blocks.js';
import { layOut } from '../present/layout.js';
import { layOutPlan } from '../present/plan.js';
import { commentMarkdown } from '../present/size/fit.js';
import { UNLIMITED_ROOM } from '../present/size/room.js';
import { toMarkdown } from '../present/writers/markdown.js';
import { parseArguments } from './arguments.js';
import { HELP } from './help.js';
import { print, printToTerminal, wantsColour } from './output.js';

const EXIT: Record<Verdict, number> = { pass: 0, fail: 1, error: 3 };
const BAD_INPUT = 2;

const FORMAT = choice('text', 'markdown', 'json');

function complain(message: Message): void {
  process.stderr.write(`liftgate: ${plainText(message)}\n`);
}

function formatOf(inputs: Inputs) {
  return inputs.value('format', FORMAT) ?? 'text';
}

async function show(
  format: ReturnType<typeof formatOf>,
  value: object,
  markdown: () => string,
  blocks: () => Block[],
): Promise<void> {
  if (format !== 'text') {
    // In a workflow's log, `##[` starts a command wherever it stands.
    print(
      format === 'json'
        ? `${JSON.stringify(value, null, 2).replaceAll('##[', '##\\u005b')}\n`
        : markdown().replaceAll('##[', '## ['),
    );
    return;
  }
  const { toText } = await import('../present/writers/terminal.js');
  printToTerminal(toText(blocks(), wantsColour()));
}

async function runGate(inputs: Inputs): Promise<number> {
  const format = formatOf(inputs);
  const options = await optionsFrom(inputs);
  const report = judge(await gatherEvidence(options, complain), options.policy);
  // Without history, the factor effects only repeat the lifts.
  const room = report.historyRuns > 0 ? UNLIMITED_ROOM : { ...UNLIMITED_ROOM, effects: 0 };
  await show(
    format,
    report,
    () => commentMarkdown(report),
    () => layOut(report, room, {}),
  );
  return report.blocking ? EXIT[report.outcome] : 0;
}

async function runPlan(inputs: Inputs): Promise<number> {
  const [controlRate, variantRate] = [inputs.value('control-rate', SHARE), inputs.value('variant-rate', SHARE)];
  if (controlRate === undefined || variantRate === undefined) {
    throw new InputError(
      say`\`liftgate plan\` needs both pass rates, as in \`--control-rate 0.5 --variant-rate 0.9\`.`,
    );
  }
  const sized = plan(controlRate, variantRate, settingsFrom(inputs));
  await show(
    formatOf(inputs),
    sized,
    () => toMarkdown(layOutPlan(sized)),
    () => layOutPlan(sized),
  );
  return 0;
}

export async function main(argv: string[]): Promise<number> {
  try {
    const { isPlan, inputs } = parseArguments(argv);
    if (inputs.text('help') === undefined) return await (isPlan ? runPlan : runGate)(inputs);
    print(HELP);
    return 0;
  } catch (error) {
    complain(explanationOf(error));
    return BAD_INPUT;
  }
}
