import { splitInvisible } from '@/lib/audit/text/invisible';

/** HTML that is known to be safe. Anything else that enters a template is text. */
export class Markup {
  constructor(readonly source: string) {}
}

type Content = Markup | string | number | false | null | undefined | Content[];

function escapeHtml(text: string): string {
  return text.replace(/[&<>"']/g, (character) => `&#${character.charCodeAt(0)};`);
}

function sourceOf(content: Content): string {
  if (content instanceof Markup) return content.source;
  if (Array.isArray(content)) return content.map(sourceOf).join('');
  if (content === false || content == null) return '';
  return splitInvisible(String(content))
    .map(({ text, invisible }) =>
      invisible ? `<span class=unseen>${escapeHtml(invisible.label)}</span>` : escapeHtml(text),
    )
    .join('');
}

/** Escapes every value, and shows its invisible characters. */
export function markup(strings: TemplateStringsArray, ...values: Content[]): Markup {
  return new Markup(strings.map((literal, index) => literal + sourceOf(values[index])).join(''));
}
