import { useState } from 'react';
import { useUnsavedGuard } from '@/components/ui/use-unsaved-guard';

export interface Draft<Values> {
  /** What is saved, with what was typed laid over it. */
  values: Values;
  edits: Partial<Values>;
  dirty: boolean;
  set: <Key extends keyof Values>(key: Key, value: Values[Key]) => void;
  /** Fields that someone else saved after this person began to edit them. */
  clashes: { key: keyof Values; theirs: unknown }[];
  keepMine: () => void;
  discard: (keys?: (keyof Values)[]) => void;
  /** Forgets the edits that were just saved, but not what was typed while saving. */
  settle: () => void;
}

type Typed<Values> = ReadonlyMap<keyof Values, { value: unknown; base: unknown }>;

const same = (a: unknown, b: unknown): boolean => JSON.stringify(a) === JSON.stringify(b);

/** Holds edits field by field, so that a poll brings in other people's changes and loses nothing typed. */
export function useDraft<Values extends object>(saved: Values): Draft<Values> {
  const [typed, setTyped] = useState<Typed<Values>>(new Map());
  const changed = [...typed].filter(([key, { value }]) => !same(value, saved[key]));
  const edits = Object.fromEntries(changed.map(([key, { value }]) => [key, value])) as Partial<Values>;
  useUnsavedGuard(changed.length > 0);
  return {
    values: { ...saved, ...edits },
    edits,
    dirty: changed.length > 0,
    set: (key, value) =>
      setTyped((now) => new Map(now).set(key, { value, base: key in edits ? now.get(key)?.base : saved[key] })),
    clashes: changed.filter(([key, { base }]) => !same(base, saved[key])).map(([key]) => ({ key, theirs: saved[key] })),
    keepMine: () => setTyped(new Map(changed.map(([key, { value }]) => [key, { value, base: saved[key] }]))),
    discard: (keys) => setTyped(new Map(keys && changed.filter(([key]) => !keys.includes(key)))),
    settle: () =>
      setTyped(
        (now) =>
          new Map(
            [...now]
              .filter(([key, edit]) => edit !== typed.get(key))
              .map(([key, { value }]) => [key, { value, base: typed.get(key)?.value ?? saved[key] }]),
          ),
      ),
  };
}
