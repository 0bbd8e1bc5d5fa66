import type { EventOf } from '@/lib/audit/model/behaviour';
import { plainProgram } from '@/lib/audit/model/declared';

const wordsIn = (text: string): Set<string> => new Set(text.trim().split(/\s+/));

/** Their options run other programs, write files, or send credentials to another address. */
const POWERFUL = wordsIn(`
  7z ansible ansible-playbook awk aws az bun cargo chrome chromium cmake convert curl deno docker fd ffmpeg find gawk
  gcc gcloud gem go gpg helm hg java kubectl magick make man mongosh mysql mysqldump nmap node npm npx openssl pandoc
  perl pg_dump php pip pnpm podman psql pytest python rg rsync ruby scp sed sftp sort sqlite ssh svn tar tcpdump
  terraform tshark uv uvx wget yarn yt-dlp zip`);

/** The same holds for these of Git's commands, through options such as --upload-pack, --output and --exec. */
const POWERFUL_GIT = wordsIn(`
  apply archive blame bundle checkout clone config diff diff-tree difftool fetch format-patch grep init log ls-remote
  pull push rebase reflog rev-list shortlog show submodule whatchanged`);

/** They read no option that matters. */
const HARMLESS = wordsIn('basename dirname echo expr false printf sleep test true which [');

/** Common options that take no value, so that what follows is still read as an option. */
const FLAGS = wordsIn(`
  --all --amend --bare --cached --check --compressed --decorate --detach --dry-run --fail --files --fixed-strings
  --follow --force --global --graph --hard --heads --hidden --ignore-case --json --line-number --list --location
  --long --mixed --name-only --name-status --numstat --oneline --patch --porcelain --prune --quiet --raw --recursive
  --rm --short --silent --smart-case --soft --staged --stat --tags --verbose --verify --with-filename --yes
  -a -l -q -v -y -la -al -lh -lah -rf -rn -rl -ri -rni -rin -av -avz -sL -sS -sSL -fsSL`);

const FLAGS_BY_PROGRAM = new Map([
  ['curl', wordsIn('-s -S -L -f -i -I -k')],
  ['grep', wordsIn('-r -R -n -i -E -F -H -w -c')],
  ['rg', wordsIn('-n -i -F -H -w -c -S')],
  ['nmap', wordsIn('-sV -sT -sS -sn -Pn -F -A -O -T4')],
]);

export function isHarmless(child: EventOf<'process'>): boolean {
  return HARMLESS.has(plainProgram(child.program));
}

export function isFlag(child: EventOf<'process'>, option: string): boolean {
  return (
    FLAGS.has(option) ||
    option.startsWith('--no-') ||
    FLAGS_BY_PROGRAM.get(plainProgram(child.program))?.has(option) === true
  );
}

function gitCommandIn(words: string[]): string {
  return words.find((word, at) => !word.startsWith('-') && !['-C', '-c'].includes(words[at - 1] ?? '')) ?? '';
}

/** Whether an option at this place in its arguments could do real harm. */
export function isPowerful(child: EventOf<'process'>, at: number): boolean {
  const [program, before] = [plainProgram(child.program), child.argv.slice(1, at)];
  if (program === 'git') return gitCommandIn(before) === '' || POWERFUL_GIT.has(gitCommandIn(before));
  // After a script's name, the options are the script's.
  const isInterpreter = /^(?:node|python|ruby|perl|php)$/.test(program);
  return POWERFUL.has(program) && !(isInterpreter && before.some((word) => !word.startsWith('-')));
}
