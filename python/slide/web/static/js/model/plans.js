// The solutions that searches have found, so that a position on one of them needs no new search.
//
// Hints from a fresh search each time could lead in circles. These cannot: each comes from the
// plan with the least left, and leads to a position with less.

const MOST_PLANS = 16;
// The newest plan is kept whatever its size.
const MOST_BYTES = 2 ** 24;
export const METRICS = ["moves", "straight", "steps"];
const NOTHING = -1;

const byMetric = (figure) => Object.fromEntries(METRICS.map((metric) => [metric, figure(metric)]));

/** For each place, the kind of the piece that stands there. Like pieces are thus not told apart. */
function kindsAt({ puzzle, places }) {
  const kinds = new Int32Array(puzzle.height * puzzle.width).fill(NOTHING);
  places.forEach((place, piece) => (kinds[place] = puzzle.pieces[piece].kind));
  return kinds;
}

/** Where a plan last passes through a position: in the slide at `at`, at `place`. Or null. */
function lastVisit({ start, slides }, width, wanted) {
  const kinds = start.slice();
  let astray = kinds.filter((kind, place) => kind !== NOTHING && kind !== wanted[place]).length;
  let visit = null;
  for (let at = 0; at < slides.length; at += 4) {
    const from = slides[at] * width + slides[at + 1];
    const to = slides[at + 2] * width + slides[at + 3];
    const shift = Math.sign(to - from) * (slides[at] === slides[at + 2] ? 1 : width);
    const kind = kinds[from];
    for (let place = from; place !== to; place += shift) {
      if (astray === 0) visit = { at, place };
      astray += (kind === wanted[place]) - (kind === wanted[place + shift]);
    }
    kinds[from] = NOTHING;
    kinds[to] = kind;
  }
  return visit;
}

/** The slides before a visit and those after it. A slide that is half done is in both. */
function split(slides, { at, place }, width) {
  const point = [Math.floor(place / width), place % width];
  const isBegun = point[0] !== slides[at] || point[1] !== slides[at + 1];
  const [before, after] = [slides.slice(0, isBegun ? at + 4 : at), slides.slice(at)];
  if (isBegun) before.set(point, at + 2);
  after.set(point);
  return [before, after];
}

/** Joins steps, each a `[from, to]` of places, into straight slides. */
export function slidesOf({ width }, steps) {
  const slides = [];
  const point = (place) => [Math.floor(place / width), place % width];
  steps.forEach(([from, to], at) => {
    const [before, joint] = steps[at - 1] ?? [];
    if (joint === from && joint - before === to - from) slides.splice(-2, 2, ...point(to));
    else slides.push(...point(from), ...point(to));
  });
  return Uint8Array.from(slides);
}

export function lengthOf(slides) {
  const length = { steps: 0, straight: 0, moves: 0 };
  const way = (at) =>
    2 * Math.sign(slides[at + 2] - slides[at]) + Math.sign(slides[at + 3] - slides[at + 1]);
  for (let at = 0; at < slides.length; at += 4) {
    const isOther = slides[at] !== slides[at - 2] || slides[at + 1] !== slides[at - 1];
    length.steps += Math.abs(slides[at + 2] - slides[at] + slides[at + 3] - slides[at + 1]);
    if (isOther || way(at) !== way(at - 4)) length.straight++;
    if (isOther) length.moves++;
  }
  return length;
}

/** What is left of a plan from a position, or null if it does not pass through that. */
function restOf(plan, width, wanted) {
  const visit = lastVisit(plan, width, wanted);
  if (!visit) return null;
  const [before, slides] = split(plan.slides, visit, width);
  const [done, length] = [before, slides].map(lengthOf);
  // The way here and any way on make a solution from the plan's start, so its bounds carry over.
  const known = (metric) => (metric === plan.optimal ? plan.length : plan.least)?.[metric] ?? 0;
  const least = byMetric((metric) => Math.max(known(metric) - done[metric], 0));
  return { slides, length, least, optimal: plan.optimal };
}

export class Plans {
  /** The newest comes first. */
  #plans = [];

  /** Keeps a whole solution from this position. `asked` is the metric of its search, or null. */
  add(position, asked, { slides, length, optimal, least }) {
    this.#plans.unshift({ start: kindsAt(position), asked, slides, length, optimal, least });
    let bytes = 0;
    this.#plans = this.#plans.filter((plan, age) => {
      bytes += plan.slides.length;
      return age === 0 || (age < MOST_PLANS && bytes <= MOST_BYTES);
    });
  }

  /** The shortest known solution from a position, in the form that `add` takes, or null. */
  from(position, asked) {
    const [wanted, unit] = [kindsAt(position), asked ?? "moves"];
    const rests = this.#plans
      .filter((plan) => plan.asked === asked)
      .flatMap((plan) => restOf(plan, position.puzzle.width, wanted) ?? []);
    if (!rests.length) return null;
    const [{ slides, length, optimal }] = rests.sort(
      (a, b) => a.length[unit] - b.length[unit] || a.length.steps - b.length.steps,
    );
    const least = byMetric((metric) => Math.max(...rests.map((rest) => rest.least[metric])));
    const metric = asked ?? optimal;
    const isProved = metric && length[metric] <= least[metric];
    return { slides, length, least, optimal: isProved ? metric : null };
  }
}
