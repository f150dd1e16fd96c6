/** A seeded source of numbers in [0, 1): the minimal standard generator of Park and Miller. */
export function seeded(seed) {
  let state = seed;
  return () => {
    state = (state * 48_271) % 2_147_483_647;
    return state / 2_147_483_647;
  };
}

export function passesIn(attempts, rate, random) {
  let passes = 0;
  for (let attempt = 0; attempt < attempts; attempt++) passes += Number(random() < rate);
  return passes;
}

/** How many trials of a seeded search to make: all of them in `.ci/run`, and the first quarter otherwise. */
export const trials = (all) => (process.env.LIFTGATE_FULL_CI ? all : Math.ceil(all / 4));
