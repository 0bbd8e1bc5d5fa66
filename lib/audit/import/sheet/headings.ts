const words = (list: string) => list.trim().split(/\s+/);

/**
 * What each field may be called, as `keyOf` writes it, likeliest first. A heading serves the first field that still
 * lacks a column, so "Contact" is the owner unless another column is.
 */
const HEADINGS = {
  name: words(
    'name server displayname servicename title service toolname integration connector application app nom nombre naam',
  ),
  command: words(
    'command launchcommand startcommand runcommand installcommand commandline cmd launch befehl commande comando',
  ),
  npm: words('npmpackage npm npmname npmpackagename'),
  pypi: words('pypipackage pypi pythonpackage pippackage'),
  package: words('package packagename packageid packagespec pkg paket paquet paquete'),
  image: words('image dockerimage containerimage ociimage container docker'),
  url: words(`endpoint endpointurl url uri remoteurl baseurl serviceurl httpurl sseurl apiurl apiendpoint address
    webaddress adresse link host`),
  target: words('target source location connection'),
  repository: words('repository repo repositoryurl repourl gitrepository giturl git github'),
  version: words('version packageversion pinnedversion ver tag release'),
  args: words('arguments args argument parameters params'),
  env: words(`variables environmentvariables environmentvariable envvars envvar envvariables envnames envvarnames
    envkeys env environment`),
  headers: words('headers header headernames httpheaders'),
  kind: words('kind type packagetype ecosystem registry runtime'),
  transport: words('transport transporttype protocol'),
  bin: words('packageprogram bin'),
  runFlags: words('containerflags runflags dockerflags'),
  cwd: words('workingfolder workingdirectory cwd'),
  ownerEmail: words('owneremail owneremailaddress ownermail ownersemail email emailaddress mail'),
  owner: words(`owner ownername ownedby businessowner technicalowner serviceowner responsible verantwortlich
    besitzer responsable contactemail contact contactperson pointofcontact`),
  incidentContact: words('incidentcontact securitycontact oncall contactemail contact contactperson pointofcontact'),
  publisher: words('publisher vendor vendorname supplier provider author maintainer company anbieter hersteller'),
  description: words('description desc purpose summary beschreibung notes note comments comment'),
  stage: words('stage approvalstage approvalstatus lifecycle status approved'),
};

export type Field = keyof typeof HEADINGS;
/** The position of each field's column. */
export type Layout = Partial<Record<Field, number>>;

/** The fields that say what runs. Of several in one row, the earlier is used. */
export const SOURCE_FIELDS = ['command', 'npm', 'pypi', 'package', 'image', 'url', 'target', 'repository'] as const;
export type SourceField = (typeof SOURCE_FIELDS)[number];

/** "URL or package", "Package / Command / URL". */
const SEVERAL_SOURCES = /^(?:(?:url|endpoint|address|package|command|image)(?:or)?){2,}$/;
/** What "Start args" and "Required env vars" say before the word that counts. */
const QUALIFIER =
  /^(?:start(?:up)?|launch|run|cli|cmd|command(?:line)?|extra|required|needed)(?=arg|param|env|variable)/;
const LONGEST_HEADING = 100;

/** "MCP Server-Name (required)" is `name`. */
function keyOf(heading: string): string {
  const letters = heading
    .slice(0, LONGEST_HEADING)
    .normalize('NFKD')
    .toLowerCase()
    .replace(/(?<=\S.*)\(.*\)/g, '')
    .replace(/[^\p{L}\p{N}]/gu, '');
  const key = /^(?:mcp|(?:mcp)?servers?)$/.test(letters) ? 'server' : letters.replace(/^(?:mcp)?(?:server)?/, '');
  return SEVERAL_SOURCES.test(key) && !HEADINGS.url.includes(key) ? 'target' : key.replace(QUALIFIER, '');
}

export function layoutOf(headings: readonly string[]): Layout {
  const keys: (string | null)[] = headings.map((heading) => heading && keyOf(heading));
  const layout: Layout = {};
  for (const [field, spellings] of Object.entries(HEADINGS)) {
    const position = spellings.map((spelling) => keys.indexOf(spelling)).find((found) => found >= 0);
    if (position === undefined) continue;
    layout[field as Field] = position;
    keys[position] = null;
  }
  return layout;
}
