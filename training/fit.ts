import { PAIR_SHARE, shareOf, type Weights } from '@/lib/audit/suites/poisoning/injected-instructions/classifier';
import type { Example } from './examples';

export const SETTINGS = {
  seed: 1,
  epochs: 25,
  rate: 0.25,
  /** Of each feature, on each pass, so that no verdict rests on one word. */
  dropout: 0.5,
  /** Smaller weights are not stored. */
  least: 0.04,
};
type Settings = typeof SETTINGS;

interface Feature {
  weight: number;
  squares: number;
}
type Sentence = { feature: Feature; share: number }[];

/** Mulberry32. */
function randomFrom(seed: number): () => number {
  return () => {
    seed = (seed + 0x6d2b79f5) | 0;
    let mixed = Math.imul(seed ^ (seed >>> 15), 1 | seed);
    mixed = (mixed + Math.imul(mixed ^ (mixed >>> 7), 61 | mixed)) ^ mixed;
    return ((mixed ^ (mixed >>> 14)) >>> 0) / 2 ** 32;
  };
}

function newFeature(): Feature {
  return { weight: 0, squares: 1e-3 };
}

/** Adagrad. */
function nudge(feature: Feature, gradient: number, rate: number): void {
  feature.squares += gradient ** 2;
  feature.weight -= (rate * gradient) / Math.sqrt(feature.squares);
}

/** A passage scores as its worst sentence or pair of neighbours does, and the blame is shared by a soft maximum. */
function learn(sentences: Sentence[], poisoned: boolean, bias: Feature, rate: number): void {
  const parts = sentences.map((features) => ({
    features,
    blame: 0,
    sum: features.reduce((total, { feature, share }) => total + feature.weight * share, 0),
  }));
  const windows = parts
    .flatMap((part, at) => (at > 0 ? [[part], parts.slice(at - 1, at + 1)] : [[part]]))
    .map((members) => {
      const share = members.length > 1 ? PAIR_SHARE : 1;
      return { members, share, score: share * members.reduce((total, { sum }) => total + sum, 0) };
    });
  const best = Math.max(...windows.map(({ score }) => score));
  const error = 1 / (1 + Math.exp(-best - bias.weight)) - (poisoned ? 1 : 0);
  const total = windows.reduce((all, { score }) => all + Math.exp(score - best), 0);
  for (const { members, share, score } of windows) {
    for (const member of members) member.blame += (error * share * Math.exp(score - best)) / total;
  }
  nudge(bias, error, rate);
  for (const { features, blame } of parts)
    for (const { feature, share } of features) nudge(feature, blame * share, rate);
}

function pack(features: Map<number, Feature>, bias: number, least: number): Weights {
  const kept = [...features].filter(([, { weight }]) => Math.abs(weight) >= least).sort(([a], [b]) => a - b);
  const largest = kept.reduce((most, [, { weight }]) => Math.max(most, Math.abs(weight)), 0);
  const scale = Number((largest / 126).toPrecision(4));
  const [hashes, weights] = [Buffer.alloc(kept.length * 4), Buffer.alloc(kept.length)];
  kept.forEach(([hash, { weight }], at) => {
    hashes.writeInt32LE(hash, at * 4);
    weights.writeInt8(Math.round(weight / scale) || Math.sign(weight), at);
  });
  return {
    bias: Number(bias.toFixed(4)),
    scale,
    hashes: hashes.toString('base64'),
    weights: weights.toString('base64'),
  };
}

/** The same examples and settings always give the same weights. */
export function fit(examples: Example[], settings: Settings = SETTINGS): Weights {
  const features = new Map<number, Feature>();
  const prepared = examples
    .filter(({ sentences }) => sentences.length > 0)
    .map(({ poisoned, sentences }) => ({
      poisoned,
      sentences: sentences.map(({ wording, meaning }): Sentence =>
        [wording, meaning].flatMap((hashes) =>
          hashes.map((hash) => {
            const feature = features.get(hash) ?? newFeature();
            features.set(hash, feature);
            return { feature, share: shareOf(hashes.length) };
          }),
        ),
      ),
    }));

  const random = randomFrom(settings.seed);
  const bias = { ...newFeature(), weight: -2 };
  const thinned = (sentence: Sentence): Sentence =>
    sentence
      .filter(() => random() >= settings.dropout)
      .map(({ feature, share }) => ({ feature, share: share / (1 - settings.dropout) }));
  for (let epoch = 0; epoch < settings.epochs; epoch++) {
    const shuffled = prepared.map((example) => ({ ...example, place: random() })).sort((a, b) => a.place - b.place);
    for (const { sentences, poisoned } of shuffled) learn(sentences.map(thinned), poisoned, bias, settings.rate);
  }
  return pack(features, bias.weight, settings.least);
}
