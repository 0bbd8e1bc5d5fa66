/** Where the stored name is not the one that the form shows. */
const FORM_NAMES = new Map([
  ['allowedRanges', 'Allowed networks'],
  ['allowedRoots', 'Allowed folders'],
  ['teamOfOne', 'Team-of-one mode'],
]);

/** `worksheet.incidentContact` reads "Worksheet › incident contact". */
export function fieldLabel(field: string): string {
  const words = field
    .replace(/([a-z])([A-Z])(?=[a-z])/g, (_, last: string, first: string) => `${last} ${first.toLowerCase()}`)
    .replaceAll('.', ' › ');
  return FORM_NAMES.get(field) ?? words.charAt(0).toUpperCase() + words.slice(1);
}

export function valueText(value: unknown): string {
  if (value == null || value === '') return '—';
  if (typeof value === 'boolean') return value ? 'Yes' : 'No';
  if (Array.isArray(value)) return value.map(valueText).join('\n') || '—';
  return typeof value === 'object' ? JSON.stringify(value) : String(value);
}
