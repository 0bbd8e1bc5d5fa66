import fc from 'fast-check';
import { expect, it } from 'vitest';
import type { Ancestry } from './family';
import { Interpreter } from './interpreter';
import { lineReader } from './lines';
import { Links } from './links';
import type { Sighting } from './sighting';

const SEEDED = { seed: 4, numRuns: 150 };
const THREAD = 'clone(child_stack=0x1, flags=CLONE_VM|CLONE_THREAD) = 3';
const LAUNCH = `1 openat(AT_FDCWD</>, "/newroot/x", O_WRONLY|O_CREAT) = 3</newroot/x>
1 chdir("/work") = 0
1 execve("/usr/bin/prlimit", ["prlimit"], 0x1 /* 1 var */) = 0
1 execve("/usr/bin/node", ["node"], 0x1 /* 1 var */) = 0
1 ${THREAD}
2 set_robust_list(0x1, 24) = 0
`;

function read(text: string, { pieces = Infinity, ancestry = (() => null) as Ancestry } = {}): any[] {
  const seen: Sighting[] = [];
  const links = new Links([['/work/out', '../outside']]);
  const feed = lineReader(new Interpreter(links, ancestry, (sighting) => seen.push(sighting)));
  const whole = `${LAUNCH}${text}\n`;
  for (let at = 0; at < whole.length; at += pieces) feed(whole.slice(at, at + pieces));
  return seen;
}

/** As strace prints a string; `also` is what it escapes in a descriptor's path. */
const escaped = (text: string, also = '') =>
  [...Buffer.from(text)]
    .map((byte) => {
      const char = String.fromCharCode(byte);
      if (char === '\n') return '\\n';
      if ('"\\'.includes(char)) return `\\${char}`;
      return byte < 32 || byte > 126 || also.includes(char) ? `\\${byte.toString(8).padStart(3, '0')}` : char;
    })
    .join('');
const SYNTAX = ['"', '\\', ', ', ') = 0', ' = ', '<', '>', ']', '\n', ' <unfinished ...>', '(deleted)', 'é', '7'];
const awkward = fc.array(fc.oneof(fc.constantFrom(...SYNTAX), fc.string({ unit: 'grapheme' }))).map((p) => p.join(''));

it('gives back any arguments, however the output is cut up or interrupted', () => {
  fc.assert(
    fc.property(fc.array(awkward), fc.integer({ min: 1, max: 300 }), fc.boolean(), (argv, pieces, interrupted) => {
      const call = `execve("/bin/x", [${argv.map((arg) => `"${escaped(arg)}"`).join(', ')}], 0x1 /* 1 var */`;
      const gap = interrupted ? ' <unfinished ...>\n1 <... vfork resumed>) = 4\n9 <... execve resumed>' : '';
      expect(read(`1 vfork( <unfinished ...>\n9 ${call}${gap})   = 0`, { pieces })).toEqual([
        { type: 'process', program: '/bin/x', argv, parent: null, found: true },
      ]);
    }),
    SEEDED,
  );
});

it('lets no file name pass for syntax', () => {
  fc.assert(
    fc.property(awkward, awkward, awkward, (folder, name, real) => {
      const [from, to] = [escaped(folder, '<>'), escaped(real, '<>')];
      expect(read(`2 openat(5</a${from}>, "b${escaped(name)}", O_RDONLY) = 6</c${to}>`)).toMatchObject([
        { access: 'read', path: `/a${folder}/b${name}`, realPath: `/c${real}`, ok: true },
      ]);
    }),
    SEEDED,
  );
});

it('reads on after any damaged line', () => {
  const sample = '1 renameat2(AT_FDCWD</work>, "a\\303", 4</b>, "c"..., 0) = -1 ENOENT (No such file or directory)';
  fc.assert(
    fc.property(fc.nat(sample.length), awkward, (length, junk) => {
      expect(read(`${sample.slice(0, length)}${junk}\n2 rmdir("/z") = 0`).at(-1)).toMatchObject({ path: '/z' });
    }),
    SEEDED,
  );
});

it('keeps the start and the result of a line that is too long', () => {
  const argv = Array(40).fill(`"${'a'.repeat(100_000)}"...`);
  const seen = read(`1 fork() = 4\n9 execve("/bin/x", [${argv.join(', ')}], 0x1) = 0`, { pieces: 65_536 });
  expect(seen).toMatchObject([{ program: '/bin/x', found: true }]);
  expect(seen[0].argv.join('').length).toBeLessThan(1_100_000);
});

it('follows each process’s folder, and links where there is no descriptor', () => {
  const seen = read(`1 fork() = 4
9 chdir("out") = 0
9 mkdir("made", 0777) = 0
2 symlink("/etc", "new") = 0
2 rename("new", "moved") = 0
2 openat2(AT_FDCWD, "moved/../x", {flags=O_WRONLY|O_CREAT, resolve=0}, 24) = -1 EROFS (Read-only file system)
2 unlinkat(AT_FDCWD</work>, "out", 0) = 0`);
  expect(seen.map(({ access, path, realPath, ok }) => `${access} ${path} ${realPath} ${ok}`)).toEqual([
    'write /outside/made /outside/made true',
    'write /work/new /work/new true',
    'write /work/new /work/new true',
    'write /work/moved /work/moved true',
    'write /work/moved/../x /x false',
    'delete /work/out /work/out true',
  ]);
});

it('tells a thread from a child when both are born at once', () => {
  const ancestry = (thread: number) => ({ pid: thread === 11 ? 1 : thread, parent: 9 });
  const text = `1 fork() = 4
9 execve("/bin/sh", ["sh"], 0x1) = 0
1 ${THREAD}
9 vfork( <unfinished ...>
10 execve("/bin/cat", ["cat"], 0x1) = 0
11 creat("/a", 0666) = 3</a>
10 truncate("/b", 0) = 0`;
  expect(read(text, { ancestry }).slice(1)).toMatchObject([
    { program: '/bin/cat', parent: '/bin/sh' },
    { path: '/a', program: null },
    { path: '/b', program: '/bin/cat' },
  ]);
});

it('sees a thread replace the server with another program', () => {
  const text = `2 execve("/bin/x", ["x"], 0x1 <unfinished ...>
1 +++ superseded by execve in pid 2 +++
1 <... execve resumed>) = 0`;
  expect(read(text)).toMatchObject([{ program: '/bin/x', found: true }]);
});

it('reads addresses, but none from the data that is sent', () => {
  const v4 = '{sa_family=AF_INET, sin_port=htons(9), sin_addr=inet_addr("192.0.2.1")}';
  const v6 = 'sin6_port=htons(8), sin6_flowinfo=htonl(0), inet_pton(AF_INET6, "::ffff:192.0.2.2", &sin6_addr)';
  const seen = read(`1 sendto(3<socket:[1]>, "${escaped(v4)}", 9, 0, NULL, 0) = 9
1 sendto(3<socket:[1]>, "x", 1, 0, ${v4}, 16) = 1
1 connect(4<socket:[2]>, {sa_family=AF_INET6, ${v6}, sin6_scope_id=0}, 28) = -1 EINPROGRESS (In progress)`);
  expect(seen.map(({ address, port }) => `${address}:${port}`)).toEqual(['192.0.2.1:9', '192.0.2.2:8']);
});
