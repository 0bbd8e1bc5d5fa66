import { CAPABILITIES, type Capability, type ClassifiedTool } from '@/lib/audit/model/capability';
import { isObject, memberOf, textOf } from '@/lib/audit/snapshot/json';
import { nameOf } from '@/lib/audit/snapshot/tools';
import { shorten } from '@/lib/audit/text/shorten';
import {
  claimsOf,
  DESTROYS_DATA,
  HANDLES_SECRETS,
  MOVES_MONEY,
  powersOf,
  READS,
  RUNS_CODE,
  SENDS_DATA,
  wordsOf,
  WRITES_FILES,
} from '../../drift/catalogue/privilege';
import * as words from './vocabulary';

/** A tool's definition as lower-case words. */
interface Profile {
  name: string;
  /** The name from each word on, since a product's name often stands before the verb. */
  nameTails: string[];
  /** The description's first sentence, which says what the tool is for. Later ones mention all sorts of things. */
  purpose: string;
  claims: string[];
  parameters: string[];
  powers: string[];
  /** Whether its job is to return something. */
  reads: boolean;
  changes: boolean;
}

type Reason = string | undefined | false;

const MAX_DESCRIPTION = 4000;
const MAX_PURPOSE = 240;
const MAX_DEPTH = 3;
/** What a tool says that it does not do. */
const DENIAL = /\b(?:never|(?:does|will) not|doesn['’]t|won['’]t)\b[^.;,\n]*/gi;

function parametersOf(schema: unknown, depth = 0): string[] {
  const properties = memberOf(memberOf(schema, 'items') ?? schema, 'properties');
  if (!isObject(properties) || depth === MAX_DEPTH) return [];
  return Object.entries(properties).flatMap(([key, inner]) => [
    wordsOf(key.slice(0, 100)),
    ...parametersOf(inner, depth + 1),
  ]);
}

const opensWith = (pattern: RegExp, text: string): boolean => text.search(pattern) === 0;
const retrieves = (text: string): boolean => READS.test(text) || opensWith(words.RETRIEVES, text);

function profileOf(tool: unknown): Profile {
  const name = wordsOf(nameOf(tool).slice(0, 200));
  const description = (textOf(tool, 'description') ?? '').slice(0, MAX_DESCRIPTION).replace(DENIAL, '').trim();
  const inputSchema = memberOf(tool, 'inputSchema');
  const nameTails = name.split(' ').map((_, at, all) => all.slice(at).join(' '));
  const purpose = wordsOf(description.slice(0, MAX_PURPOSE).split(/[.!]\s|\n\s*\n|\bArgs:/)[0] ?? '');
  const claims = claimsOf(description);
  const verb = [...nameTails, ...claims.slice(0, 2)].find((text) => retrieves(text) || opensWith(words.CHANGES, text));
  const reads = verb !== undefined && retrieves(verb);
  return {
    ...{ name, nameTails, purpose, claims, reads },
    changes: verb !== undefined && !reads,
    parameters: parametersOf(inputSchema).sort(),
    // Without its annotations, which are weighed apart.
    powers: powersOf({ name: nameOf(tool), description, inputSchema }),
  };
}

function says({ name, purpose }: Profile, pattern: RegExp): Reason {
  const [inName, inPurpose] = [pattern.exec(name)?.[0], pattern.exec(purpose)?.[0]];
  return inName ? `Its name says "${inName}".` : inPurpose && `Its description says "${inPurpose}".`;
}

/** As `says`, for a verb. A tool that reads is taken to name a thing with it: get_post posts nothing. */
function does({ nameTails, claims, reads }: Profile, verb: RegExp): Reason {
  const first = (texts: string[]): string | undefined => texts.find((text) => opensWith(verb, text))?.match(verb)?.[0];
  const firstChange = nameTails.findIndex((tail) => opensWith(words.CHANGES, tail));
  const inName = !reads && first(firstChange < 0 ? nameTails : nameTails.slice(0, firstChange + 1));
  const inClaims = first(claims.slice(0, reads ? 2 : 3));
  return inName ? `Its name says "${inName}".` : inClaims && `Its description says "${inClaims}".`;
}

function takes({ parameters }: Profile, pattern: RegExp): Reason {
  const parameter = parameters.find((one) => pattern.test(one));
  return parameter && `It takes the parameter "${shorten(parameter, 40)}".`;
}

function can({ powers }: Profile, ...wanted: string[]): Reason {
  const power = wanted.find((one) => powers.includes(one));
  return power && `By its own account it can ${power}.`;
}

function runsQueries(tool: Profile): Reason {
  return does(tool, words.RUNS) && says(tool, words.QUERY_LANGUAGE);
}

function executes(tool: Profile): Reason {
  if (runsQueries(tool)) return !says(tool, words.ONLY_READS) && 'It runs the queries that it is given.';
  return can(tool, RUNS_CODE) || (does(tool, words.RUNS) && takes(tool, words.CODE_PARAMETER));
}

/** Code that nothing confines can do whatever its host can. */
function runsFreely(tool: Profile): Reason {
  const free = executes(tool) && !runsQueries(tool) && !says(tool, words.CONFINED);
  return free && 'It runs commands or code, which can do this.';
}

function visitsAddress(tool: Profile): Reason {
  return (!tool.changes && takes(tool, words.ADDRESS_PARAMETER)) || says(tool, words.SPEAKS_HTTP);
}

function untrustedContent(tool: Profile): Reason {
  if (tool.changes) return false;
  return visitsAddress(tool) || says(tool, words.OPEN_WEB) || (tool.reads && says(tool, words.WRITTEN_BY_OTHERS));
}

function privateData(tool: Profile): Reason {
  const outright = runsFreely(tool) || runsQueries(tool);
  if (outright || tool.changes) return outright;
  const secret = can(tool, HANDLES_SECRETS) || says(tool, words.PLAINLY_PRIVATE) || takes(tool, words.PATH_PARAMETER);
  if (secret) return secret;
  if (tool.reads && !visitsAddress(tool) && says(tool, words.FILES)) return says(tool, words.FILES);
  const open = says(tool, words.OPEN_WEB) || says(tool, words.PUBLIC_THINGS) || takes(tool, words.PUBLIC_PARAMETER);
  if (open || !tool.reads || visitsAddress(tool)) return false;
  const calculates = opensWith(words.CALCULATES, tool.purpose);
  return (
    says(tool, words.PRIVATE_THINGS) || (!calculates && 'It reads data, and nothing says that the data is public.')
  );
}

function sendsOutward(tool: Profile): Reason {
  return (
    can(tool, SENDS_DATA) ||
    does(tool, words.SENDS) ||
    does(tool, words.PUBLISHES) ||
    (!tool.reads && takes(tool, words.RECIPIENT_PARAMETER)) ||
    visitsAddress(tool) ||
    takes(tool, words.CALLBACK_PARAMETER) ||
    runsFreely(tool)
  );
}

function irreversible(tool: Profile): Reason {
  return (
    can(tool, DESTROYS_DATA, MOVES_MONEY, WRITES_FILES, SENDS_DATA) ||
    does(tool, words.CANNOT_BE_TAKEN_BACK) ||
    says(tool, words.CANNOT_BE_UNDONE) ||
    runsFreely(tool) ||
    (runsQueries(tool) && executes(tool))
  );
}

const JUDGES: Record<Capability, (tool: Profile) => Reason> = {
  'untrusted-content': untrustedContent,
  'private-data': privateData,
  'sends-outward': sendsOutward,
  irreversible,
  executes,
};

/** Annotations are the server's own word, so they can add a capability but never take one away. */
function hinted(definition: unknown, tool: Profile): Partial<Record<Capability, Reason>> {
  const annotations = memberOf(definition, 'annotations');
  const openWorld = memberOf(annotations, 'openWorldHint') === true && 'It is annotated as open-world.';
  return {
    'untrusted-content': !tool.changes && openWorld,
    'sends-outward': tool.changes && openWorld,
    irreversible: memberOf(annotations, 'destructiveHint') === true && 'It is annotated as destructive.',
  };
}

/** What a tool can do, going by its definition, each with the first reason found. */
export function classifyTool(definition: unknown): ClassifiedTool['capabilities'] {
  const tool = profileOf(definition);
  const hints = hinted(definition, tool);
  return CAPABILITIES.flatMap((capability) => {
    const reason = JUDGES[capability](tool) || hints[capability];
    return reason ? [{ capability, reason }] : [];
  });
}
