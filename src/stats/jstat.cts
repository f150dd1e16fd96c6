interface JStat {
  normal: {
    cdf(x: number, mean: number, deviation: number): number;
    inv(p: number, mean: number, deviation: number): number;
  };
  studentt: { cdf(t: number, degreesOfFreedom: number): number; inv(p: number, degreesOfFreedom: number): number };
}

// Only CommonJS can load a module on first use without making its callers asynchronous.
export = (): JStat => require('jstat');
