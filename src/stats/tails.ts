// The two continuous distributions that the intervals and tests need. Each is symmetric, so its upper tail says it all.

export interface Curve {
  density(x: number): number;
  /** The chance of more than `x`, which is not negative. It keeps its digits however small it is. */
  tail(x: number): number;
}

const PRECISION = 1e-14;

/** Below this the series is the quicker, and above it the continued fraction. */
const FAR_OUT = 3;

function normalDensity(z: number): number {
  return Math.exp((-z * z) / 2) / Math.sqrt(2 * Math.PI);
}

function normalTail(z: number): number {
  if (z < FAR_OUT) {
    // z + z³/3 + z⁵/(3·5) + …, times the density, is the chance between 0 and z.
    let series = z;
    for (let term = z, odd = 3; term > PRECISION; odd += 2) {
      term *= (z * z) / odd;
      series += term;
    }
    return 0.5 - normalDensity(z) * series;
  }
  // Laplace's z + 1/(z + 2/(z + …)), from as deep as this z needs.
  let fraction = z;
  for (let depth = Math.ceil(120 / z); depth > 0; depth--) fraction = z + depth / fraction;
  return normalDensity(z) / fraction;
}

export const NORMAL: Curve = { density: normalDensity, tail: normalTail };

/** Γ(a + ½) / Γ(a). The series is for a large `a`, so a small one is stepped up first. */
function gammaRatio(a: number): number {
  if (a < 30) return (gammaRatio(a + 1) * a) / (a + 0.5);
  return Math.sqrt(a) * Math.exp(-1 / (8 * a) + 1 / (192 * a ** 3) - 1 / (640 * a ** 5));
}

/** The incomplete beta function's continued fraction (DLMF 8.17.22), by Lentz's method. */
function betaFraction(x: number, a: number, b: number): number {
  let fraction = 1;
  let above = 1;
  let below = 0;
  for (let step = 1; Math.abs(above * below - 1) > PRECISION; step++) {
    const m = Math.floor(step / 2);
    const term = (x * (step % 2 ? -(a + m) * (a + b + m) : m * (b - m))) / ((a + step - 1) * (a + step));
    above = 1 + term / above;
    below = 1 / (1 + term * below);
    fraction *= above * below;
  }
  return fraction;
}

export function student(degrees: number): Curve {
  const half = degrees / 2;
  const peak = gammaRatio(half) / Math.sqrt(degrees * Math.PI);
  const density = (t: number) => peak * Math.exp(-(half + 0.5) * Math.log1p((t * t) / degrees));
  const tail = (t: number) => {
    const whole = degrees + t * t;
    // Near the middle, it is the fraction for the chance between 0 and t that converges quickly.
    return t < FAR_OUT
      ? 0.5 - (t * density(t)) / betaFraction((t * t) / whole, 0.5, half)
      : (t * density(t)) / (degrees * betaFraction(degrees / whole, half, 0.5));
  };
  return { density, tail };
}

export function atMost({ tail }: Curve, x: number): number {
  if (Math.abs(x) === Infinity) return Number(x > 0);
  return x < 0 ? tail(-x) : 1 - tail(x);
}

/** By Newton's method. A tail is convex, so steps from the middle rise to the answer and never pass it. */
export function quantileOf({ density, tail }: Curve, p: number): number {
  const wanted = Math.min(p, 1 - p);
  let x = 0;
  for (let step = Infinity; step > 1e-9 * x; x += step) step = (tail(x) - wanted) / density(x);
  return p < 0.5 ? -x : x;
}
