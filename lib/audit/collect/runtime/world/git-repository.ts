import { createHash } from 'node:crypto';
import { deflateSync } from 'node:zlib';

export const BRANCHES = { main: 'main', other: 'feature' };

const FILE = 'README.md';
const VERSIONS = ['# Project notes\n', '# Project notes\n\nThe plan is agreed.\n'];
const AUTHOR = 'Example <user@example.test>';
const CONFIG =
  '[core]\n\trepositoryformatversion = 0\n\tbare = false\n[user]\n\tname = Example\n\temail = user@example.test\n';

/** The files of a clean repository with two commits and a second branch, by relative path. */
export function gitRepository(): Record<string, string | Buffer> {
  const files: Record<string, string | Buffer> = {};
  const store = (type: string, content: string | Buffer): Buffer => {
    const object = Buffer.concat([Buffer.from(`${type} ${Buffer.byteLength(content)}\0`), Buffer.from(content)]);
    const id = sha1(object).toString('hex');
    files[`.git/objects/${id.slice(0, 2)}/${id.slice(2)}`] = deflateSync(object);
    return Buffer.from(id, 'hex');
  };
  const commits: string[] = [];
  for (const [index, text] of VERSIONS.entries()) {
    const blob = store('blob', text);
    const tree = store('tree', Buffer.concat([Buffer.from(`100644 ${FILE}\0`), blob])).toString('hex');
    const stamp = `${AUTHOR} ${1_736_935_200 + index * 3600} +0000`;
    const parents = commits.map((id) => `parent ${id}\n`).slice(-1);
    const commit = `tree ${tree}\n${parents.join('')}author ${stamp}\ncommitter ${stamp}\n\nWrite notes, part ${index + 1}\n`;
    commits.push(store('commit', commit).toString('hex'));
    files[FILE] = text;
    files['.git/index'] = indexOf(blob, text.length);
  }
  return {
    ...files,
    '.git/HEAD': `ref: refs/heads/${BRANCHES.main}\n`,
    '.git/config': CONFIG,
    [`.git/refs/heads/${BRANCHES.other}`]: `${commits[0]}\n`,
    [`.git/refs/heads/${BRANCHES.main}`]: `${commits[1]}\n`,
  };
}

function sha1(data: Buffer): Buffer {
  return createHash('sha1').update(data).digest();
}

/** Version 2, with one entry. Its times are zero, so Git compares the file's content. */
function indexOf(blob: Buffer, size: number): Buffer {
  const entry = Buffer.alloc(Math.ceil((62 + FILE.length + 1) / 8) * 8);
  entry.writeUInt32BE(0o100644, 24);
  entry.writeUInt32BE(size, 36);
  blob.copy(entry, 40);
  entry.writeUInt16BE(FILE.length, 60);
  entry.write(FILE, 62);
  const body = Buffer.concat([Buffer.from('DIRC\0\0\0\x02\0\0\0\x01'), entry]);
  return Buffer.concat([body, sha1(body)]);
}
