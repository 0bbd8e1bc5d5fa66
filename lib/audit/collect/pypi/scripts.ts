export const NO_PIP = 'gatehouse: no pip';
export const FOREIGN = 'gatehouse: not from the index';
export const INDEX_FAULT = 'gatehouse: index fault:';

/**
 * Runs pip so that it can start none of a package's code. `--only-binary` is not enough: pip still fetches and builds
 * a dependency that names a URL. Arguments: a spare copy of pip, a mode, then pip's own.
 */
export const GUARDED_PIP = String.raw`
import glob, logging, os, re, shutil, site, sys
spare, mode, args = sys.argv[1], sys.argv[2], sys.argv[3:]
bundled = glob.glob(os.path.dirname(os.__file__) + '/ensurepip/_bundled/pip-*.whl')
sys.path += [site.getusersitepackages(), *bundled, *glob.glob('/usr/share/python-wheels/pip-*.whl'), *filter(None, [spare])]

def stop(words):
    print(words, file=sys.stderr, flush=True)
    os._exit(1)

def refuse_programs(event, details):
    if event == 'subprocess.Popen' and not re.match(r'keyring$|ld-musl', os.path.basename(str(details[0]))):
        raise PermissionError('pip may not start programs')
sys.addaudithook(refuse_programs)

try:
    from pip._internal.cli.main import main
except ImportError:
    stop('${NO_PIP}')

if mode != 'install':
    from pip._internal.req.req_install import InstallRequirement
    construct = InstallRequirement.__init__
    def from_index(self, req, *rest, **named):
        if req is None or req.url:
            stop('${FOREIGN}')
        construct(self, req, *rest, **named)
    InstallRequirement.__init__ = from_index

    # pip reports an index that is down, or that refuses, as one that lacks the package.
    def show_faults(record):
        if str(record.msg).startswith('Could not fetch URL'):
            print('${INDEX_FAULT}', record.args[1], file=sys.stderr)
        return True
    collector = logging.getLogger('pip._internal.index.collector')
    collector.setLevel(logging.DEBUG)
    collector.addFilter(show_faults)

if mode == 'source':
    from pip._internal.operations import prepare
    def keep_packed(archive, *rest, **named):
        shutil.copy(archive, args[args.index('--dest') + 1])
        os._exit(0)
    prepare.unpack_file = keep_packed

sys.exit(main(args))
`;

/** Prints what the wheels named in the arguments say of themselves, as JSON. */
export const DESCRIBE_WHEELS = String.raw`
import email, json, re, sys, zipfile

def describe(file):
    wheel = zipfile.ZipFile(file)
    def read(name):
        found = [entry for entry in wheel.namelist() if re.fullmatch(r'[^/]+\.dist-info/' + name, entry)]
        return wheel.open(found[0]).read(1 << 20).decode('utf8', 'replace') if found else ''
    metadata = email.message_from_string(read('METADATA'))
    scripts = [entry.split('/')[2] for entry in wheel.namelist() if re.fullmatch(r'[^/]+\.data/scripts/[^/]+', entry)]
    section = ''
    for line in map(str.strip, read('entry_points.txt').splitlines()):
        if line.startswith('['):
            section = line
        elif section == '[console_scripts]' and '=' in line:
            scripts.append(line.split('=')[0].strip())
    return {
        'name': metadata['Name'], 'version': metadata['Version'], 'scripts': sorted(scripts),
        'requires': [line.split('@')[0].strip() for line in metadata.get_all('Requires-Dist', [])],
        'bytes': sum(entry.file_size for entry in wheel.infolist()),
    }

print(json.dumps([describe(file) for file in sys.argv[1:]]))
`;

/** Prints a source archive's pyproject.toml, if it has one, without unpacking it. */
export const READ_PYPROJECT = String.raw`
import re, sys, tarfile, zipfile
file = sys.argv[1]
wanted = re.compile(r'(\./)?[^/]+/pyproject\.toml').fullmatch
if file.endswith('.zip'):
    archive = zipfile.ZipFile(file)
    found = (archive.open(name) for name in archive.namelist() if wanted(name))
else:
    archive = tarfile.open(file)
    found = (archive.extractfile(entry) for entry in archive if entry.isfile() and wanted(entry.name))
for member in found:
    sys.stdout.buffer.write(member.read(1 << 20))
    break
`;

/** For the sandbox only. Arguments: the archive, the file to write, the backend, its folders. Prints the wheel's name. */
export const BUILD_WHEEL = String.raw`
import functools, glob, importlib, os, shutil, sys
archive, output, backend, *folders = sys.argv[1:]
shutil.unpack_archive(archive, 'source')
os.mkdir('/tmp/wheel')
os.chdir(glob.glob('source/*/')[0])
sys.path[:0] = map(os.path.abspath, folders)
module, _, member = backend.partition(':')
builder = functools.reduce(getattr, filter(None, member.split('.')), importlib.import_module(module))
name = builder.build_wheel('/tmp/wheel')
shutil.copyfile('/tmp/wheel/' + name, output)
print('\n' + name)
`;
