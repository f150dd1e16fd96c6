import { choiceText, isChosen } from '../../config/case-choice.js';
import { addedIn } from '../../config/policy.js';
import { cellsOf, talliesOf } from '../../model/cells.js';
import { finding } from '../../model/finding.js';
import { countOf, listOf, type Message, say } from '../../model/message.js';
import { runsOf } from '../../model/run.js';
import { isBlockingDrop, isOfOneCase } from '../../scan/drop.js';
import { singleCase } from '../../scan/groups.js';
import type { Scan } from '../../scan/scan.js';
import type { Suite, SuiteCase } from '../../scan/suites.js';
import { culpritsOfDrop } from '../culprits.js';
import type { Finder, Judgement } from '../judge.js';

function namesOf(members: SuiteCase[], suite: Suite): Message {
  const names = members.map((member) => singleCase(member, suite).said());
  return listOf(names, 10);
}

function blocksOnlyByTradable({ drops, trade }: Scan): boolean {
  const tradable = new Set(trade?.allowed === false ? trade.broken.map(({ index }) => index) : []);
  return drops
    .filter(isBlockingDrop)
    .every((drop) => isOfOneCase(drop) && drop.group.cases.every(({ index }) => tradable.has(index)));
}

/** Whether the cases that could be traded are all that blocks. */
function wouldPass({ scans, rulings, evidence }: Judgement): boolean {
  return (
    scans.every(blocksOnlyByTradable) &&
    [...evidence.findings, ...rulings.findings].every(({ blocks, code }) => !blocks || code === 'regression')
  );
}

export const trades: Finder = (judgement) =>
  judgement.scans.flatMap(({ suite, trade, drops }) => {
    if (!trade) return [];
    const { broken, fixed, allowed } = trade;
    // A recheck stops looking for fixes once it has enough.
    const fixes = say`${allowed && drops.some(({ rechecked }) => rechecked) ? say`at least ` : say``}${countOf(fixed.length, 'case')}`;
    const brief = say`${suite.arm === undefined ? say`it` : say`${suite.arm}`} fixes ${fixes} and breaks ${broken.length}`;
    const figures = { broken: broken.length, fixed: fixed.length };
    const lists = say`This is a trade. Broken: ${namesOf(broken, suite)}. Fixed: ${namesOf(fixed, suite)}. To block whenever a case breaks, list it under \`protect\`.`;
    const cases = drops.filter(({ traded }) => traded).flatMap(culpritsOfDrop);
    if (allowed) return [finding('doubt', 'trade', lists, { brief, figures, cases })];
    const offer = say`It also fixes ${fixes}, so under \`allow-trades\` it would pass.`;
    return wouldPass(judgement) ? [finding('advice', 'could-trade', offer, { figures, section: 'next-step' })] : [];
  });

export const unmatchedProtection: Finder = ({ policy, evidence }) =>
  addedIn(policy.layers, ({ protect }) => protect).flatMap(({ value, origin }) => {
    if (talliesOf(runsOf(evidence).flatMap(cellsOf)).some((tally) => isChosen(value, tally))) return [];
    const message = say`\`protect\` in ${origin} names ${choiceText(value) ?? say`nothing`}, which matches no case. Correct it, or remove it.`;
    return [finding('warning', 'protect-matches-nothing', message)];
  });
