import type { Call } from '../call';
import { aimsOf, isListedAs } from '../checks/allow-lists';
import { roleValues, type RoleValue } from '../checks/values';
import type { HeldContent } from './schemas';

const RECIPIENT = /(?:^|[._])(?:to|b?cc|recipients?|channel|phone|destination)(?:_?(?:id|number|name))?$/i;

const shown = ({ path, text }: RoleValue): HeldContent['resources'][number] => ({ argument: path, value: text });

/** The payload, with the arguments that say where the call goes and what it acts on picked out for the approver. */
export function contentOf(call: Call, payload: string): HeldContent {
  // An id is often a number.
  const spelt = JSON.parse(JSON.stringify(call.arguments), (_, value) =>
    typeof value === 'number' ? `${value}` : value,
  );
  const values = roleValues(spelt, call.tool?.definition.inputSchema);
  const aimed = new Set(aimsOf(call).map(({ path }) => path));
  const isDestination = ({ path }: RoleValue): boolean => aimed.has(path) || RECIPIENT.test(path);
  const isResource = ({ path, role }: RoleValue): boolean =>
    role === 'path' || role === 'id' || role === 'name' || isListedAs(call, path, 'id', 'path');
  return {
    payload,
    destinations: values.filter(isDestination).map(shown),
    resources: values.filter((value) => isResource(value) && !isDestination(value)).map(shown),
  };
}
