import { Command, Option } from 'commander';
import { SEVERITIES } from '@/lib/audit/model/severity';
import { AppError } from '@/lib/platform/errors';
import type { AuditFlags } from '../audit/run-audit';

const DEFAULT_TIMEOUT_SECONDS = '30';

const HELP = `
A TARGET is a URL, npm:name[@version], pypi:name[@version], oci:image,
git:URL[#ref], a2a:URL, a source folder, or a file: a client config, a
server.json, a saved catalogue or an agent card.
{work} in SERVER_ARGS stands for a disposable folder in the sandbox.

Exit status: 0 passed; 1 a finding at or above --fail-on; 2 bad usage,
unreadable input or, with no such finding, an incomplete audit.

Examples:
  gatehouse audit npm:@modelcontextprotocol/server-filesystem -- {work}
  gatehouse audit https://mcp.example.test/mcp --header "Authorization: Bearer $TOKEN"
  gatehouse audit .mcp.json --baseline gatehouse-baseline.json --update-baseline
  gatehouse audit .mcp.json --baseline gatehouse-baseline.json`;

const append = (value: string, earlier: string[] = []): string[] => [...earlier, value];

/** Commander hands over the words on both sides of `--` as one list. */
function splitAtDashes(words: string[]): { targets: string[]; serverArgs: string[] } {
  const dashes = process.argv.indexOf('--', 2);
  const count = Math.max(0, words.length - (dashes < 0 ? 0 : process.argv.length - dashes - 1));
  if (count === 0) throw new AppError('invalid', 'Name a target before --. What follows it goes to the server.');
  return { targets: words.slice(0, count), serverArgs: words.slice(count) };
}

export function auditCommand(): Command {
  return new Command('audit')
    .description('audit MCP servers and report the findings; needs no database')
    .usage('TARGET... [options] [-- SERVER_ARGS...]')
    .argument('<TARGET...>', 'the servers to audit')
    .option('--suite <a,b>', 'run only these suites (default: all)', append)
    .addOption(
      new Option('--format <FORMAT>', 'of the report').choices(['text', 'json', 'sarif', 'html']).default('text'),
    )
    .option('--output <FILE>', 'write the report here instead of to standard output')
    .addOption(new Option('--fail-on <SEVERITY>', 'the least that exits with 1').choices(SEVERITIES).default('high'))
    .option('--env <NAME=VALUE>', 'a variable for a local server; repeatable', append)
    .option("--header <'N: V'>", 'a header for a remote server; repeatable', append)
    .option('--timeout <SECONDS>', 'how long each server has to answer', DEFAULT_TIMEOUT_SECONDS)
    .optionsGroup('The release gate:')
    .option('--baseline <FILE>', 'compare with a baseline file, an earlier JSON report or a saved catalogue')
    .option('--update-baseline', 'write what this audit sees to the baseline file')
    .addOption(
      new Option('--portal <URL>', 'compare with the approval in this portal; needs GATEHOUSE_TOKEN').conflicts([
        'baseline',
        'updateBaseline',
      ]),
    )
    .option('--server <NAME>', "the server's name in the portal, if it is not the target's")
    .option('--upload', 'send the report to the portal as evidence')
    .option('--scope <SCOPE>', 'a scope that the server is granted; repeatable', append)
    .option('--network-rules <TEXT>', 'the network rules that it runs under')
    .option('--audit-logging <TEXT>', 'how its calls are logged')
    .option('--tasks <FILE>', 'synthetic tasks to run as policy tests')
    .option('--gateway <URL>', 'the gateway that they go through; its token is GATEHOUSE_GATEWAY_TOKEN')
    .optionsGroup('Authorization:')
    .option('--public', 'the server is meant to answer without a token')
    .option('--access <FILE>', 'test identities, what each may reach, opt-ins and client credentials; JSON or YAML')
    .optionsGroup('Supply chain:')
    .option('--sbom <FILE>', "the vendor's SBOM, to compare with the resolved tree")
    .option('--import-sarif <FILE>', "another scanner's findings, to count with these; repeatable", append)
    .option('--require-outside', 'be incomplete when advisories, attestations or the repository cannot be asked')
    .optionsGroup('The runtime test of local servers:')
    .option('--samples <FILE>', 'valid arguments by tool, tried before generated ones')
    .option('--seed <FOLDER>', "files to put into the server's allowed folder")
    .option('--destination <HOST>', 'a host that the server is expected to reach; repeatable', append)
    .option('--program <NAME>', 'a program that it is expected to start; repeatable', append)
    .option('--list-with-network <HOST>', 'let it really reach this host, only while it is listed; repeatable', append)
    .option('--behaviour <FILE>', 'write every call and event here, as JSON')
    .option('--retest', 'probe again even if it is unchanged and was tested within a day')
    .addHelpText('after', HELP)
    .action(async (words: string[], flags: AuditFlags) => {
      const { targets, serverArgs } = splitAtDashes(words);
      const { runAudit } = await import('../audit/run-audit');
      process.exitCode = (await runAudit(targets, serverArgs, flags)) ?? process.exitCode;
    });
}
