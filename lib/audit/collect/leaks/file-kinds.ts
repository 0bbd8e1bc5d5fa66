import type { Reading } from './found';

const CODE =
  /\.(?:[cm]?[jt]sx?|pyi?|go|rs|rb|java|kt|cs|php|c|cc|cpp|h|swift|vue|svelte|map|css|html?|json[c5l]?|ipynb)$/i;
const EXPLAINS =
  /\.(?:mdx?|rst|adoc|map|d\.[cm]?ts|pyi)$|(?:^|\/)(?:docs?\/|(?:README|CHANGELOG|METADATA|PKG-INFO)[^/]*$)|(?:^|[/._-])(?:openapi|swagger)[^/]*$/i;
const TABULAR = /\.(?:csv|tsv|psv|jsonl?|ndjson|sql|dump|log|txt|xml|ya?ml|bak|db|sqlite3?)(?:\.\d+)?$/i;
const CREDITS =
  /(?:^|\/)(?:package(?:-lock)?\.json|composer\.\w+|[^/]*(?:authors|contributors|maintainers|licen[cs]e|notice|changelog)[^/]*)$/i;
const FIXTURE =
  /(?:^|\/)(?:_*(?:tests?|specs?|fixtures?|mocks?|snapshots?)_*|test[-_]?(?:data|fixtures|certs|utils)|e2e|cassettes)\/|(?:^|\/)(?:test_[^/]*|conftest\.py)$|[._-](?:test|spec|fixtures?)\.(?:[cm]?[jt]sx?|py|go|rb)(?:\.map|\.snap)?$/i;

export function readingOf(file: string): Reading {
  return { bare: !CODE.test(file), explains: EXPLAINS.test(file), tabular: TABULAR.test(file) && !CREDITS.test(file) };
}

export const isFixture = (file: string): boolean => FIXTURE.test(file);

/** What runs is the server itself, even when it is built and so kept out of Git. */
export const isProgramFile = (file: string): boolean =>
  /\.(?:[cm]?[jt]sx?|py|map)$/.test(file) || /(?:^|\/)(?:dist|build|out)\//.test(file);
