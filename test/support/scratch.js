import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

/** One folder for every test's files. It is removed after the whole run, where no hook's time limit applies. */
export default function setup({ provide }) {
  const scratch = mkdtempSync(join(tmpdir(), 'liftgate-test-'));
  provide('scratch', scratch);
  return () => rmSync(scratch, { recursive: true, force: true });
}
