import { SHARE } from '../../config/values.js';
import { plan } from '../../judge/plan.js';
import { InputError } from '../../model/input-error.js';
import { say } from '../../model/message.js';
import { layOutPlan } from '../../report/plan.js';
import { toMarkdown } from '../../report/writers/markdown.js';
import { type Command, optionFor, SEE_HELP } from '../command.js';
import { OUTPUT_OPTIONS, outputFor } from '../output.js';

export const planCommand: Command = {
  usage: 'plan --control-rate RATE --variant-rate RATE',
  summary: 'Says how many runs a comparison needs, under --gate, --min-lift and --fail-on-worse.',
  options: [
    ...(['gate', 'minLift', 'failOnWorse'] as const).map(optionFor),
    { name: 'control-rate', takes: 'RATE', group: 'Plan', help: 'The pass rate that the control is expected to have.' },
    { name: 'variant-rate', takes: 'RATE', group: 'Plan', help: 'The same for the variant.' },
    ...OUTPUT_OPTIONS,
  ],
  inputsFor([path]) {
    if (path === undefined) return [];
    throw new InputError(say`\`liftgate plan\` reads no files, but was given ${path}. ${SEE_HELP}`);
  },
  async run(inputs) {
    const [controlRate, variantRate] = [inputs.value('control-rate', SHARE), inputs.value('variant-rate', SHARE)];
    if (controlRate === undefined || variantRate === undefined) {
      throw new InputError(
        say`\`liftgate plan\` needs both pass rates, as in \`--control-rate 0.5 --variant-rate 0.9\`.`,
      );
    }
    const sized = plan(controlRate, variantRate, inputs.policySettings());
    const blocks = () => layOutPlan(sized);
    await outputFor(inputs).show({ json: () => sized, markdown: () => toMarkdown(blocks()), blocks });
    return 0;
  },
};
