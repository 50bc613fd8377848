// @ts-check
// A conditional logit whose weights slide between two sets: one for terse queries, and one for wordy ones.

/**
 * @typedef {object} Choice One query's alternatives.
 * @property {number[][]} rows The signals of each.
 * @property {number[]} right The rows that are right.
 * @property {number} wordiness From 0 to 1.
 * @property {number} weight How much the choice counts.
 *
 * @typedef {[terse: number, wordy: number][]} Weights By signal.
 */

/** How hard weights are pulled towards zero, and the two sets towards each other. */
const RIDGE = 0.3;
const TIE = 4;
const MAX_STEPS = 200;
const MEMORY = 20;

/**
 * @param {Weights} weights
 * @param {Pick<Choice, "rows" | "wordiness">} choice
 */
export function scores(weights, { rows, wordiness }) {
  const mixed = weights.map(([terse, wordy]) => terse + wordiness * (wordy - terse));
  return rows.map((row) => dot(row, mixed));
}

/**
 * The weights that make it likeliest that the alternative picked is a right one.
 * @param {Choice[]} choices
 * @param {Weights} start
 * @param {boolean[]} isFixed By signal, whether it keeps the weight that it starts with.
 * @returns {Weights}
 */
export function fit(choices, start, isFixed) {
  const usable = choices.filter(({ rows, right }) => right.length > 0 && right.length < rows.length);
  /** @param {number[]} flat */
  const paired = (flat) => start.map((_, at) => /** @type {[number, number]} */ ([flat[2 * at], flat[2 * at + 1]]));
  return paired(
    minimize(start.flat(), (flat) => {
      const { loss, gradient } = lossOf(paired(flat), usable);
      return { loss, gradient: gradient.map((slope, at) => (isFixed[at >> 1] ? 0 : slope)) };
    }),
  );
}

/**
 * @param {Weights} weights
 * @param {Choice[]} choices
 */
function lossOf(weights, choices) {
  let loss = 0;
  const gradient = weights.flatMap(([terse, wordy]) => {
    loss += (RIDGE * (terse ** 2 + wordy ** 2) + TIE * (terse - wordy) ** 2) / 2;
    return [RIDGE * terse + TIE * (terse - wordy), RIDGE * wordy + TIE * (wordy - terse)];
  });
  const slopes = new Float64Array(weights.length);
  for (const choice of choices) {
    const scored = scores(weights, choice);
    const most = scored.reduce((a, b) => Math.max(a, b));
    const odds = scored.map((score) => Math.exp(score - most));
    const total = odds.reduce((a, b) => a + b);
    const right = choice.right.reduce((sum, row) => sum + odds[row], Number.MIN_VALUE);
    loss -= choice.weight * Math.log(right / total);
    const pulls = odds.map((odd) => odd / total);
    for (const row of choice.right) pulls[row] -= odds[row] / right;
    slopes.fill(0);
    choice.rows.forEach((row, at) => {
      for (let signal = 0; signal < row.length; signal++) slopes[signal] += pulls[at] * row[signal];
    });
    slopes.forEach((slope, signal) => {
      gradient[2 * signal] += choice.weight * slope * (1 - choice.wordiness);
      gradient[2 * signal + 1] += choice.weight * slope * choice.wordiness;
    });
  }
  return { loss, gradient };
}

/**
 * L-BFGS, with steps that are halved until the loss falls.
 * @param {number[]} point
 * @param {(point: number[]) => { loss: number, gradient: number[] }} evaluate
 */
function minimize(point, evaluate) {
  /** @type {{ moved: number[], turned: number[] }[]} */
  let past = [];
  let here = evaluate(point);
  for (let step = 0; step < MAX_STEPS; step++) {
    const direction = descent(here.gradient, past);
    let [next, there] = [point, here];
    for (let size = 1; size > 1e-9 && !(there.loss < here.loss); size /= 2) {
      next = plus(point, -size, direction);
      there = evaluate(next);
    }
    if (!(here.loss - there.loss > 1e-4)) break;
    const last = { moved: plus(next, -1, point), turned: plus(there.gradient, -1, here.gradient) };
    if (dot(last.moved, last.turned) > 0) past = [last, ...past].slice(0, MEMORY);
    [point, here] = [next, there];
  }
  return point;
}

/**
 * The gradient, corrected by the curvature that the `past` steps met, newest first.
 * @param {number[]} gradient
 * @param {{ moved: number[], turned: number[] }[]} past
 * @returns {number[]}
 */
function descent(
  gradient,
  past,
  scale = past[0] ? dot(past[0].moved, past[0].turned) / dot(past[0].turned, past[0].turned) : 1e-3,
) {
  if (past.length === 0) return gradient.map((slope) => slope * scale);
  const [{ moved, turned }, ...older] = past;
  const curvature = dot(moved, turned);
  const along = dot(moved, gradient) / curvature;
  const inner = descent(plus(gradient, -along, turned), older, scale);
  return plus(inner, along - dot(turned, inner) / curvature, moved);
}

/**
 * @param {number[]} a
 * @param {number[]} b
 */
function dot(a, b) {
  let sum = 0;
  for (let at = 0; at < a.length; at++) sum += a[at] * b[at];
  return sum;
}

/**
 * @param {number[]} a
 * @param {number} times
 * @param {number[]} b
 */
function plus(a, times, b) {
  return a.map((value, at) => value + times * b[at]);
}
