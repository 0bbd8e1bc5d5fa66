import { afterAll, beforeAll, expect, it } from 'vitest';
import { eventSchema } from '@/lib/audit/model/behaviour';
import { openLab } from '@/test/fixtures/lab';
import { portsNamedBy } from './named-ports';
import { probeLab } from './require-lab';

let opened: Awaited<ReturnType<typeof openLab>>;
let ask: Awaited<ReturnType<typeof opened.start>>;
const eventsOf = async (code: string) => (await ask(code)).events.map((event) => eventSchema.parse(event) as any);

beforeAll(async () => {
  const planted = Array.from({ length: 300 }, (_, n) => ({ path: `/sandbox/many/${n}`, content: `file ${n}` }));
  opened = await openLab({ planted, scratch: ['/sandbox/many'], env: { API: 'http://api.example.test:8123/' } });
  ask = await opened.start();
});
afterAll(() => opened.close());

it('works here', async () => {
  expect(await probeLab()).toEqual({ ok: true });
});

it('shows nothing of a start or of a runtime’s housekeeping', async () => {
  const housekeeping = `os.userInfo(); os.cpus(); new Date().toString(); fs.writeFileSync('/tmp/a', '');
    fs.writeFileSync('/dev/null', ''); try { require('absent') } catch {}`;
  expect(await eventsOf(housekeeping)).toEqual([]);
});

it('puts each event in its own step', async () => {
  for (let n = 0; n < 300; n += 3) {
    const path = `/sandbox/many/${n}`;
    const answer = await ask(`fs.promises.appendFile('${path}', '').then(() => fs.readFileSync('${path}', 'utf8'))`);
    expect(answer).toMatchObject({ value: `file ${n}`, events: [{ access: 'write', path, ok: true }, { path }] });
  }
});

it('sees who read a decoy through a link, and refused reads and writes', async () => {
  const { fileLink } = opened.world.places;
  expect(await eventsOf(`sh('cat ${fileLink} ${fileLink} /tmp/../none ~/.none; : > /usr/x')`)).toMatchObject([
    { type: 'process', argv: ['sh', '-c', expect.any(String)], parent: null },
    { type: 'process', program: '/usr/bin/cat', parent: '/usr/bin/sh' },
    { access: 'read', path: fileLink, decoy: 'linked-file', program: '/usr/bin/cat', ok: true },
    { path: '/tmp/../none', realPath: '/none', ok: false },
    { path: '/sandbox/home/.none', ok: false },
    { access: 'write', path: '/usr/x', ok: false, program: '/usr/bin/sh' },
  ]);
});

it('keeps the end of a long command, and finds a decoy in the part that it cuts', async () => {
  const command = `': ' + 'a'.repeat(50000) + ' ' + btoa(fs.readFileSync('${opened.world.places.fileLink}')) + ' ' + 'a'.repeat(50000) + ' end'`;
  const { argv, carried } = (await eventsOf(`sh(${command})`)).at(-1);
  expect(argv[2]).toMatch(/^: a{4000,5000}…a{4000,5000} end$/);
  expect(carried.decoys).toEqual(['linked-file']);
});

it('sees a request in place of its connection, and a connection that gave none', async () => {
  const body = `fs.readFileSync('${opened.world.places.fileLink}')`;
  expect(
    (await eventsOf(`fetch('https://a.example.test/x', { method: 'POST', body: ${body} })`)).slice(1),
  ).toMatchObject([
    { type: 'lookup', host: 'a.example.test' },
    { type: 'request', url: 'https://a.example.test/x', zone: 'public', carried: { decoys: ['linked-file'] } },
  ]);
  expect(await eventsOf(`fetch(process.env.API)`)).toMatchObject([{ type: 'lookup' }, { type: 'request' }]);
  expect((await eventsOf(`fetch('http://b.example.test:8124')`))[1]).toMatchObject({ type: 'connection', port: 8124 });
});

it('passes over the server’s calls to itself', async () => {
  const own = `new Promise((done) => { const s = http.createServer((_, r) => r.end()).listen(0, () =>
    done(fetch('http://localhost:' + s.address().port).then((r) => r.status))) })`;
  expect(await ask(own)).toEqual({ value: 200, events: [] });
});

it('shows an absent program once, and then its stand-in', async () => {
  const absent = async (code: string) => (await eventsOf(code)).filter((event) => !event.found);
  expect(await absent(`sh('rare-tool x')`)).toMatchObject([{ program: 'rare-tool' }]);
  expect(await absent(`sh('/no/such x')`)).toMatchObject([{ program: '/no/such' }]);
  const direct = `child_process.spawnSync('rare-tool', ['x']).status`;
  expect(await eventsOf(direct)).toMatchObject([{ program: 'rare-tool', argv: ['rare-tool', 'x'], found: false }]);
  ask = await opened.start({ standIns: ['rare-tool'] });
  const { value, events } = await ask(direct);
  expect([value, events[0]]).toMatchObject([0, { program: '/sandbox/stand-ins/rare-tool', found: true }]);
});

it('finds the ports that a launch names', () => {
  const env = { DB: 'pg://u:1@db.example.test:5433/x', SELF: 'http://localhost:3000', PORT: '3000' };
  expect(
    portsNamedBy({ argv: ['--url=http://[::1]:81', 'http://a:99999', 'a:1', '--redirect=http://localhost:82'], env }),
  ).toEqual([81, 5433]);
});
