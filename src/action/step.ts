import type { Inputs } from '../config/options.js';
import type { Client } from '../github/client.js';
import type { Job, Target } from '../github/target.js';

/** This step of a workflow: what it was given, where it runs, and what it reports on. */
export interface Step {
  inputs: Inputs;
  client: Client;
  job: Job;
  target: Target;
}
