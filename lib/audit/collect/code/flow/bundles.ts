import type { FunctionNode } from '../syntax/tree';
import type { Call, Run } from './run';
import { objectOf, UNKNOWN, type Closure, type Value } from './values';

// A bundle sends every module through the same few helpers. They are known by shape, as minifying renames them.

/** `(factory, cache) => () => …`, whose cache is never passed. */
function wrapsModules({ parameters, body }: FunctionNode): boolean {
  const only = parameters.length >= 2 && body.is === 'block' && body.body.length === 1 ? body.body[0] : undefined;
  return only?.is === 'exit' && only.value.is === 'function' && only.value.parameters.length === 0;
}

function factoryIn(value: Value | undefined): Closure | undefined {
  const [only] = value?.is === 'object' && value.members.size === 1 ? value.members.values() : [value];
  return only?.is === 'function' ? only : undefined;
}

/** The result of wrapping a module or of loading a wrapped one, or nothing if the call is neither. */
export function callBundlerHelper(run: Run, callee: Closure, site: Call): Value | undefined {
  if (callee.wrapped) {
    const { wrapped, ...factory } = callee;
    if (!wrapped.module) {
      const exports = objectOf({}, 'module');
      wrapped.module = objectOf({ exports });
      const { frames } = run;
      run.frames = [];
      run.call(factory, { ...site, receiver: undefined, args: [exports, wrapped.module] });
      run.frames = frames;
    }
    return wrapped.module.members.get('exports') ?? UNKNOWN;
  }
  if (run.entry || site.args.length !== 1 || site.module.python || !wrapsModules(callee.node)) return undefined;
  const factory = factoryIn(site.args[0]);
  return factory && { ...factory, wrapped: {} };
}
