import { chmodSync } from 'node:fs';
import { join } from 'node:path';
import { folderWith } from './files.js';

/** `npx promptfoo eval`: it copies $SAMPLE, if there is one, and exits as promptfoo does when a test fails. */
export const PROMPTFOO = 'if [ -f "$SAMPLE" ]; then cp "$SAMPLE" results.json; fi; exit 100';

/** A PATH on which these shell scripts stand in for programs that need the network. */
export function pathWith(scripts) {
  const folder = folderWith(
    Object.fromEntries(Object.entries(scripts).map(([name, script]) => [name, `#!/bin/sh\n${script}\n`])),
  );
  for (const name of Object.keys(scripts)) chmodSync(join(folder, name), 0o755);
  return `${folder}:${process.env.PATH}`;
}
