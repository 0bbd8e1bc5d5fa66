import { flowRule } from '../flow-rule';

export const deserializationRule = flowRule({
  id: 'source.deserialization',
  severity: 'high',
  hazard: 'unsafe-execution',
  cwe: ['CWE-502'],
  owasp: ['MCP05:2025'],
  reaches: { deserialize: 'input to a deserializer that can run code' },
  doc: {
    title: 'A tool argument is deserialized unsafely',
    why: 'Pickle, unsafe YAML and their like call whatever their input names.',
    example: '`pickle.loads(base64.b64decode(state))`',
    remedy: 'Use JSON, or `yaml.safe_load`.',
  },
});
