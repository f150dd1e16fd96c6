import { reasonOf } from '../../model/input-error.js';
import { type Message, say } from '../../model/message.js';

const SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;

/** What must be undone however the recheck ends, the newest first. Steps are synchronous, so that they can run on a signal. */
export class CleanUp {
  private readonly steps: (() => void)[] = [];

  private readonly onSignal = (signal: NodeJS.Signals) => {
    this.run();
    // With no listener left, this ends the process as the signal would have.
    process.kill(process.pid, signal);
  };

  /** `first` comes before every step: nothing can be undone while a command still runs. */
  constructor(
    private readonly log: (message: Message) => void,
    private readonly first: () => void,
  ) {
    for (const signal of SIGNALS) process.on(signal, this.onSignal);
    process.on('exit', this.run);
  }

  add(step: () => void): void {
    this.steps.unshift(step);
  }

  readonly run = (): void => {
    for (const step of [this.first, ...this.steps.splice(0)]) {
      try {
        step();
      } catch (error) {
        this.log(say`The recheck could not clean up after itself: ${reasonOf(error)}.`);
      }
    }
    for (const signal of SIGNALS) process.off(signal, this.onSignal);
    process.off('exit', this.run);
  };
}
