import { isObject, memberOf } from '@/lib/audit/snapshot/json';
import { entriesOf, type Card } from './read-card';

/** The members of a protobuf message. `*` stands for any key of a map, and `true` for a value that is kept whole. */
type Message = true | { [member: string]: Message };

const plain = (members: string): Record<string, Message> =>
  Object.fromEntries(members.split(' ').map((member) => [member, true]));

const REQUIREMENT = { schemes: { '*': plain('list') } };
const CARD_1_0: Message = {
  ...plain('name description version documentationUrl iconUrl defaultInputModes defaultOutputModes'),
  supportedInterfaces: plain('url protocolBinding protocolVersion tenant'),
  provider: plain('url organization'),
  capabilities: {
    ...plain('streaming pushNotifications extendedAgentCard'),
    extensions: plain('uri description required params'),
  },
  securityRequirements: REQUIREMENT,
  securitySchemes: {
    '*': {
      apiKeySecurityScheme: plain('description location name'),
      httpAuthSecurityScheme: plain('description scheme bearerFormat'),
      openIdConnectSecurityScheme: plain('description openIdConnectUrl'),
      mtlsSecurityScheme: plain('description'),
      oauth2SecurityScheme: {
        ...plain('description oauth2MetadataUrl'),
        flows: {
          authorizationCode: plain('authorizationUrl tokenUrl refreshUrl scopes pkceRequired'),
          clientCredentials: plain('tokenUrl refreshUrl scopes'),
          implicit: plain('authorizationUrl refreshUrl scopes'),
          password: plain('tokenUrl refreshUrl scopes'),
          deviceCode: plain('deviceAuthorizationUrl tokenUrl refreshUrl scopes'),
        },
      },
    },
  },
  skills: { ...plain('id name description tags examples inputModes outputModes'), securityRequirements: REQUIREMENT },
};

/** Members that the specification leaves out of the signed form while they have their default value. */
const OPTIONAL = new Set(
  `tenant extensions required pkceRequired securitySchemes securityRequirements examples inputModes outputModes
   list bearerFormat refreshUrl oauth2MetadataUrl`.split(/\s+/),
);
/** Where a description is required: on the card and on its skills. */
const DESCRIBED = new Set(['', 'skills']);
/** An extension's own data, and scopes by name. */
const OPAQUE = new Set(['params', 'scopes']);

function knownPart(value: unknown, message: Message): unknown {
  if (message === true) return value;
  if (Array.isArray(value)) return value.map((member) => knownPart(member, message));
  if (!isObject(value)) return value;
  const members = Object.entries(value).flatMap(([key, member]) => {
    const type = (memberOf(message, key) ?? message['*']) as Message | undefined;
    return type ? [[key, knownPart(member, type)]] : [];
  });
  return Object.fromEntries(members);
}

const isEmpty = (value: unknown): boolean =>
  value === '' || value === null || (typeof value === 'object' && Object.keys(value).length === 0);

function withoutDefaults(value: unknown, parent = ''): unknown {
  if (Array.isArray(value)) return value.map((member) => withoutDefaults(member, parent));
  if (!isObject(value) || OPAQUE.has(parent)) return value;
  const isOptional = (key: string): boolean => OPTIONAL.has(key) || (key === 'description' && !DESCRIBED.has(parent));
  const members = Object.entries(value)
    .filter(([key, member]) => member !== null && !(isOptional(key) && (member === false || isEmpty(member))))
    .map(([key, member]) => [key, withoutDefaults(member, key)]);
  return Object.fromEntries(members);
}

/** The SDKs go further than the specification, and drop whatever is empty, required or not. */
function withoutEmpties(value: unknown): unknown {
  if (Array.isArray(value)) return value.map(withoutEmpties).filter((member) => !isEmpty(member));
  if (!isObject(value)) return value;
  const members = Object.entries(value).map(([key, member]) => [key, withoutEmpties(member)] as const);
  return Object.fromEntries(members.filter(([, member]) => !isEmpty(member)));
}

/** A scheme as the JavaScript SDK holds it, `{scheme: {$case, value}}`, in its protobuf form. */
function unwrapped(value: unknown): unknown {
  if (Array.isArray(value)) return value.map(unwrapped);
  if (!isObject(value)) return value;
  const members = Object.entries(value).map(([key, member]) => {
    const chosen = key === 'scheme' || key === 'flow' ? memberOf(member, '$case') : undefined;
    return typeof chosen === 'string' ? [chosen, unwrapped(memberOf(member, 'value'))] : [key, unwrapped(member)];
  });
  return Object.fromEntries(members);
}

export interface SignedForm {
  payload: unknown;
  /** JSON Pointers to what the card says and this form does not. */
  uncovered(): string[];
}

function lacking(whole: unknown, part: unknown, pointer: string): string[] {
  if (part === undefined) return [pointer];
  if (Array.isArray(whole) && Array.isArray(part)) {
    if (whole.length !== part.length) return [pointer];
    return whole.flatMap((member, index) => lacking(member, part[index], `${pointer}/${index}`));
  }
  return entriesOf(whole).flatMap(([key, member]) =>
    lacking(member, memberOf(part, key), `${pointer}/${key.replaceAll('~', '~0').replaceAll('/', '~1')}`),
  );
}

const saying = (value: unknown): unknown => withoutEmpties(withoutDefaults(value));

/** What a signer may have taken the card to be, from the form that covers the most to the one that covers the least. */
export function signedFormsOf({ signatures: _, ...sent }: Card): SignedForm[] {
  const card = unwrapped(sent);
  const wholes = [sent, withoutDefaults(card), withoutEmpties(card), saying(card)];
  const known = knownPart(card, CARD_1_0);
  const parts = [known, withoutDefaults(known), saying(known)];
  return [
    ...wholes.map((payload) => ({ payload, uncovered: () => [] })),
    ...parts.map((payload) => ({ payload, uncovered: () => lacking(saying(card), saying(known), '').sort() })),
  ];
}
