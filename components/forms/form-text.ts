export function textOf(form: FormData, name: string): string {
  return String(form.get(name) ?? '');
}

export function linesOf(text: string): string[] {
  return text
    .split(/\r?\n/)
    .map((line) => line.trim())
    .filter(Boolean);
}
