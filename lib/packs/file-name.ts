const MAX_LENGTH = 80;

/** A name that every file system and archiver keeps as it is. Of a long one the end stays, for its extension. */
export function plainName(text: string, fallback: string): string {
  const plain = text
    .normalize('NFKD')
    .replace(/\p{M}/gu, '')
    .replace(/[^\w.]+/g, '-')
    .slice(-MAX_LENGTH)
    .replace(/^[-.]+|[-.]+$/g, '');
  return plain || fallback;
}
