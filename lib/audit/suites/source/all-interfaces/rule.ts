import { exposureRule } from '../exposure-rule';

export const allInterfacesRule = exposureRule({
  id: 'source.all-interfaces',
  kind: 'all-interfaces',
  cwe: ['CWE-1327'],
  message: 'Its code can listen on every network interface.',
  doc: {
    title: 'The code listens on all interfaces',
    why: 'A server meant for one machine can be reached from its whole network.',
    example: '`app.listen(3000)` with no host.',
    remedy: 'Listen on 127.0.0.1 unless told otherwise.',
  },
});
