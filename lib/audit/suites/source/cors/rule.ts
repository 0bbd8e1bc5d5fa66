import { exposureRule } from '../exposure-rule';

export const corsRule = exposureRule({
  id: 'source.cors',
  kind: 'cors',
  cwe: ['CWE-942'],
  message: 'Its code allows requests from any web origin.',
  doc: {
    title: 'The code allows any web origin',
    why: 'Any page that a user opens can call the server and read its answers.',
    example: '`app.use(cors())`',
    remedy: 'List the origins that may call it.',
  },
});
