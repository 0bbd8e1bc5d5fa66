import { createParser, parseAsArrayOf, parseAsStringLiteral, type SingleParserBuilder } from 'nuqs';
import { idField } from '@/lib/platform/fields';

/** A damaged link loses the value that the API would refuse, not the whole page. */
export const idParam = createParser({
  parse: (value) => (idField.safeParse(value).success ? value : null),
  serialize: String,
});
export const idsParam = parseAsArrayOf(idParam).withDefault([]);

export function choicesParam<Value extends string>(
  values: readonly Value[],
  byDefault: NoInfer<Value>[] = [],
): ReturnType<SingleParserBuilder<Value[]>['withDefault']> {
  return parseAsArrayOf(parseAsStringLiteral(values)).withDefault(byDefault);
}
