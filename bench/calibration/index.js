// Prints the tables of error rates in the docs.
await import('./lifts.js');
await import('./regressions.js');
await import('./scores-and-costs.js');
await import('./cells.js');
await import('./recheck.js');
await import('./histories.js');
