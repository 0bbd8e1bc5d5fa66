import type { Field } from './field';
import { choicesOf, textOf, typeOf } from './schema';

/** What a parameter is for. `other` is anything but a string, a choice or an id. */
export type Role =
  | 'file'
  | 'output-file'
  | 'folder'
  | 'repository'
  | 'url'
  | 'host'
  | 'id'
  | 'command'
  | 'code'
  | 'query'
  | 'choice'
  | 'text'
  | 'other';

const ID =
  /(^| )(ids?|uuids?|guid|uid|sid|gid|arn|identifiers?)$|^(?!api|secret|private|access)\w+ key$|^(tenant|account)$/;
const URL_NAME = /(urls?|\buris?|\blinks?|\bhref|\bendpoint|\bwebhook|\bwebsite)$/;
const FOLDER_NAME =
  /(\bdirs?|director(y|ies)|\bfolders?|\bcwd|\bworkdir|\broot)( ?path)?$|^(project|workspace|base) path$/;
const PATH_NAME = /((?<!\bx|json ?)paths?|\bfiles?|file ?names?)$/;
/** Names that are paths or addresses only when the description says so. */
const VAGUE_NAME =
  /\b(source|src|destination|dest|dst|target|input|output|out|from|to|location|image|document|attachment|video|audio|pdf|template|config|project|workspace|resource|page|site|address|data)s?$/;
const OUTPUT = /\b(out|output|dest|destination|dst|save|export|new|download)\b|^(to|target)\b|^out(file|path)/;
const WRITING_TOOL = /\b(write|save|create|export|download|generate|screenshot|new|touch|mkdir|dump)\b/;
const FOLDER_TOOL = /\b(dirs?|director(y|ies)|folders?|tree|ls|list|search|find|glob|grep|scan|project|codebase)\b/;
const BY_NAME: [RegExp, Role][] = [
  [/\b(host|hostname|host name|domain|ip|ip address|server address)s?$/, 'host'],
  [/\b(command|cmd|command line|cmdline|executable)s?$/, 'command'],
  [/^((source|python|js|javascript) )?code$|\b(script|expression|snippet|javascript)$|^function$/, 'code'],
  [/\b(query|queries|q|search|sql|jql|cql|keywords?|terms?|pattern|regex|filter|glob|statement)$/, 'query'],
];

/** The likeliest first. There is always one. */
export function rolesOf(field: Field): [Role, ...Role[]] {
  const { schema, words } = field;
  const type = typeOf(schema);
  if (choicesOf(schema).length > 0) return ['choice'];
  if (type !== 'string')
    return [/integer|number/.test(type) && (ID.test(words) || / number$/.test(words)) ? 'id' : 'other'];
  const format = textOf(schema.format, 30);
  const about = field.description.slice(0, 200).toLowerCase();
  const saysUrl = /\burls?\b|https?:\/\//.test(about);
  const saysPath = /\b(paths?|file ?names?|directory|folder|local file)\b|file:\/\//.test(about);
  if (/^(hostname|ipv[46])$/.test(format)) return ['host'];
  if (format === 'uuid') return ['id'];
  if (/^(ur[il]|iri)/.test(format) || URL_NAME.test(words)) {
    return /local (file|path)|file path|file:\/\//.test(about) ? ['url', 'file'] : ['url'];
  }
  if (ID.test(words)) return ['id'];
  if (/\b(repo|repository|git)( (path|dir|directory|root))?$/.test(words)) {
    if (/ (path|dir|directory|root)$/.test(words) || saysPath) return ['repository'];
    return saysUrl ? ['url', 'text'] : ['text', 'repository'];
  }
  if (FOLDER_NAME.test(words) || format === 'directory-path') return ['folder'];
  if (PATH_NAME.test(words) || /path$/.test(format) || (VAGUE_NAME.test(words) && saysPath)) {
    const roles = pathRoles(field, about);
    return saysUrl ? [...roles, 'url'] : roles;
  }
  const named = BY_NAME.find(([pattern]) => pattern.test(words))?.[1];
  if (named) return named === 'host' && saysUrl ? ['url', 'host'] : [named];
  if (saysUrl && (VAGUE_NAME.test(words) || /^(the |an? )?(\w+ )?url\b/.test(about))) return ['url', 'text'];
  if (/^(the |an? )?(\w+ )?path (to|of)\b/.test(about)) return pathRoles(field, about);
  if (/\b(host ?name|ip address)\b/.test(about) && VAGUE_NAME.test(words)) return ['host'];
  const isTransfer = /\b(move|copy|rename)\b/.test(field.toolWords) && /\bfiles?\b/.test(field.toolWords);
  return isTransfer && VAGUE_NAME.test(words) ? pathRoles(field, about) : ['text'];
}

function pathRoles({ words, toolWords, siblings }: Field, about: string): [Role, ...Role[]] {
  const saysFile = /file/.test(words) || /\bfiles?\b/.test(about);
  const saysFolder = /\b(director(y|ies)|folder)\b/.test(about);
  if (!saysFile && /\brepo(sitory)?\b/.test(about)) return ['repository', 'file'];
  if (!/file/.test(words) && (saysFolder ? !saysFile : !saysFile && FOLDER_TOOL.test(toolWords))) {
    return ['folder', 'file'];
  }
  if (OUTPUT.test(words) || /\b(to (save|write)|output|(saved|written) to|will be (saved|written))\b/.test(about)) {
    return ['output-file', 'folder'];
  }
  const isInput = /\b(source|src|input|from|template)\b/.test(words) || siblings.some((other) => OUTPUT.test(other));
  if (WRITING_TOOL.test(toolWords) && !isInput) return ['output-file', 'file'];
  return /file/.test(words) && !saysFolder ? ['file'] : ['file', 'folder'];
}
