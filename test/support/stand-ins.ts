import { chmodSync } from 'node:fs';
import { join } from 'node:path';
import { folderWith } from './files.js';

/** A PATH on which these shell scripts stand in for programs that need the network. */
export function pathWith(scripts) {
  const folder = folderWith(
    Object.fromEntries(Object.entries(scripts).map(([name, script]) => [name, `#!/bin/sh\n${script}\n`])),
  );
  for (const name of Object.keys(scripts)) chmodSync(join(folder, name), 0o755);
  return `${folder}:${process.env.PATH}`;
}
