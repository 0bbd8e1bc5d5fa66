import { createContext, Script } from 'node:vm';
import { Ajv2019 } from 'ajv/dist/2019.js';
import { Ajv2020 } from 'ajv/dist/2020.js';
import { shorten } from '@/lib/audit/text/shorten';
import { messageOf } from '@/lib/platform/errors';
import type { Call } from '../call';
import type { Denial } from '../controls';
import type { ApprovedTool } from '../route';
import { linearPattern } from './patterns';
import { prepareSchema } from './prepare-schema';
import { findUnknownField } from './unknown-fields';

const TIMEOUT_MS = 500;
const SMALL_BYTES = 4096;

/** Says what is wrong with the arguments, or null. */
type Validator = (call: Call) => string | null;
interface Pattern {
  test(text: string): boolean;
}

const validators = new WeakMap<ApprovedTool, Validator>();
const timed = { context: createContext({}), script: new Script('run()') };

/** A script's timeout is the one thing that interrupts running code, a regular expression included. */
function withinTime<Result>(run: () => Result): Result {
  timed.context.run = run;
  try {
    return timed.script.runInContext(timed.context, { timeout: TIMEOUT_MS });
  } finally {
    timed.context.run = null;
  }
}

function nativePattern(source: string): RegExp {
  try {
    return new RegExp(source, 'u');
  } catch {
    return new RegExp(source);
  }
}

function compile(inputSchema: unknown): Validator {
  const { schema, olderTuples, mayBeSlow } = prepareSchema(inputSchema);
  const patterns = new Map<string, Pattern>();
  let backtracks = false;
  function patternOf(source: string): Pattern {
    const known = patterns.get(source);
    if (known) return known;
    // Ordinary schemas look ahead, as Zod's pattern for a mail address does, and RE2 cannot.
    const linear = linearPattern(source);
    backtracks ||= !linear;
    const program = linear ?? nativePattern(source);
    // Ajv tells patterns apart by their text.
    const pattern = { test: (text: string) => program.test(text), toString: () => source };
    patterns.set(source, pattern);
    return pattern;
  }
  const validate = new (olderTuples ? Ajv2019 : Ajv2020)({
    ...{ strict: false, meta: false, validateSchema: false, validateFormats: false, logger: false },
    ...{ inlineRefs: false, ownProperties: true, multipleOfPrecision: 9 },
    code: { optimize: false, regExp: Object.assign(patternOf, { code: 'patternOf' }) },
  }).compile(schema);
  const hasPatternKeys = JSON.stringify(schema).includes('"patternProperties"');

  function problemWith(given: unknown): string | null {
    if (!validate(given)) {
      const error = validate.errors?.at(-1);
      return `arguments${shorten(error?.instancePath ?? '', 100)} ${shorten(error?.message ?? 'is not valid', 200)}`;
    }
    const unknown = findUnknownField(given, schema, (pattern, key) => patternOf(pattern).test(key));
    if (!unknown) return null;
    return `arguments${shorten(unknown.at, 100)} has an unknown field. It takes ${shorten(unknown.known.join(', '), 300) || 'none'}`;
  }

  return ({ arguments: given, requestBytes }) => {
    try {
      const isQuick = !mayBeSlow && !backtracks && !hasPatternKeys && requestBytes <= SMALL_BYTES;
      const problem = isQuick ? problemWith(given) : withinTime(() => problemWith(given));
      return problem && `The call does not fit the approved schema: ${problem}.`;
    } catch {
      return 'Checking these arguments against the approved schema took too long. Send less.';
    }
  };
}

function validatorOf(tool: ApprovedTool): Validator {
  try {
    return compile(tool.definition.inputSchema);
  } catch (error) {
    const reason = shorten(messageOf(error), 200);
    return () => `The approved schema of this tool cannot be used to check calls (${reason}). Tell the server’s owner.`;
  }
}

export function schemaDenial(call: Call): Denial | null {
  if (!call.tool) return null;
  const validator = validators.get(call.tool) ?? validatorOf(call.tool);
  validators.set(call.tool, validator);
  const message = validator(call);
  return message ? { control: 'schema', message } : null;
}
