import type { Call } from '../call';
import type { Denial } from '../controls';
import { isOn } from '../rules/schemas';
import { aimsOf, destinationOf, internalDenial, listDenial } from './allow-lists';
import { schemaDenial } from './validate';

/** The schema and the allow-lists. `destination` is the host that an argument is aimed at. */
export function checkArguments(call: Call): { denial: Denial | null; destination: string | null } {
  const aims = aimsOf(call);
  const internal = internalDenial(call, aims);
  const denial = (isOn(call.route.rules, 'schema') ? schemaDenial(call) : null) ?? listDenial(call) ?? internal;
  return { denial, destination: internal?.destination ?? destinationOf(aims) };
}
