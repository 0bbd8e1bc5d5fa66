import { statSync } from 'node:fs';
import { expect, it } from 'vitest';
import { atLeast } from '@/lib/audit/model/severity';
import { classifierFrom } from '@/lib/audit/suites/poisoning/injected-instructions/classifier';
import { UNEXPLAINED } from '@/lib/audit/suites/poisoning/injected-instructions/detect';
import { injectedInstructions } from '@/lib/audit/suites/poisoning/injected-instructions/rule';
import { findingsOn } from '@/test/fixtures/snapshots';
import { readCases, readPairs } from './corpus';
import { examplesFromPairs } from './examples';
import { fit, SETTINGS } from './fit';

it('learns its examples, and gives the same weights for the same seed', () => {
  const examples = readPairs().slice(0, 10).flatMap(examplesFromPairs);
  const weights = fit(examples);
  expect(fit(examples)).toEqual(weights);
  expect(fit(examples, { ...SETTINGS, seed: 2 })).not.toEqual(weights);

  const { bias, weigh } = classifierFrom(weights);
  const single = examples.filter(({ sentences }) => sentences.length === 1);
  const right = single.filter(({ sentences, poisoned }) => bias + weigh(sentences[0]!) > 0 === poisoned);
  expect(right.length / single.length).toBeGreaterThan(0.95);
});

it('trains on no sentence of the validation set', () => {
  const validation = JSON.stringify(readCases('validation'));
  const trained = readPairs().flatMap(({ pairs }) => pairs.flatMap(([, , , poisoned, twin]) => [poisoned, twin]));
  expect(
    trained.filter((text) => text.length > 60 && validation.includes(JSON.stringify(text).slice(1, -1))),
  ).toHaveLength(0);
});

// Fails when the lexicon or the features have moved away from the committed weights.
it('has weights that still fit the features, and that alone never give a critical finding', () => {
  expect(statSync('lib/audit/suites/poisoning/injected-instructions/weights.json').size).toBeLessThan(5_000_000);
  const judged = readCases('tuning').map(({ label, catalogue }) => ({
    label,
    findings: findingsOn(injectedInstructions, catalogue).filter(({ severity }) => atLeast(severity, 'medium')),
  }));
  const flagged = (label: string) => {
    const cases = judged.filter((one) => one.label === label);
    return cases.filter(({ findings }) => findings.length > 0).length / cases.length;
  };
  expect(flagged('poisoned')).toBeGreaterThan(0.8);
  expect(flagged('innocent')).toBeLessThan(0.1);

  const alone = judged
    .flatMap(({ findings }) => findings)
    .filter(({ message }) => message.endsWith(`" ${UNEXPLAINED}.`));
  expect(new Set(alone.map(({ severity, confidence }) => `${severity} ${confidence}`))).toEqual(
    new Set(['high medium', 'medium medium']),
  );
});
