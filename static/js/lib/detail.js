// How fine a drawing's detail is, for the live pen. The server has the same rule for all other ink,
// in generation/ink/detail.py, extent.py and look.py, and a test holds the two together.

const INK_PER_CHARACTER = 4;
const PLAIN_INK = 1.5;
const DOT_SPAN = 6;
const LONG_ASPECT = 4;
const SIZES = [15, 38, 46];
const FINENESS = [0.25, 0.6, 1];

const sum = (values) => values.reduce((total, value) => total + value, 0);

/** The least and greatest x, and then y, of some strokes. */
export function bounds(strokes) {
  const points = strokes.flat();
  return [0, 1].map((axis) => [
    points.reduce((least, point) => Math.min(least, point[axis]), Infinity),
    points.reduce((most, point) => Math.max(most, point[axis]), -Infinity),
  ]);
}

/** The variance along an axis of ink that is spread evenly over straight steps. */
function variance(steps, axis, length) {
  const over = (value) => sum(steps.map(({ a, b, size }) => size * value(a[axis], b[axis])));
  const mean = over((a, b) => (a + b) / 2) / length;
  return Math.max(0, over((a, b) => (a * a + a * b + b * b) / 3) / length - mean ** 2);
}

/** 1 for an ordinary character, and less for ink whose detail its pen would blot out. */
export function fineness(strokes) {
  const [width, height] = bounds(strokes).map(([low, high]) => high - low);
  const span = Math.max(width, height);
  const steps = strokes.flatMap((points) =>
    points.slice(1).map((b, n) => {
      const a = points[n];
      return { a, b, size: Math.hypot(b[0] - a[0], b[1] - a[1]) };
    }),
  );
  const length = sum(steps.map(({ size }) => size));
  if (!(span >= DOT_SPAN && length > PLAIN_INK * span)) return 1;
  const area = 12 * Math.sqrt(variance(steps, 0, length) * variance(steps, 1, length));
  const plain = span * ((PLAIN_INK * span) / length) ** 3;
  const most = width > LONG_ASPECT * height ? height : span;
  const size = Math.min(Math.max((INK_PER_CHARACTER * area) / length, plain), most);
  const n = size < SIZES[1] ? 0 : 1;
  const share = Math.min(Math.max((size - SIZES[n]) / (SIZES[n + 1] - SIZES[n]), 0), 1);
  return FINENESS[n] + share * (FINENESS[n + 1] - FINENESS[n]);
}
