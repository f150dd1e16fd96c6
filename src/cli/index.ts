#!/usr/bin/env node
import { main } from './main.js';

// A log that nobody reads any more changes no verdict.
process.stderr.on('error', () => {});

main(process.argv.slice(2)).then((status) => {
  process.exitCode = status;
});
