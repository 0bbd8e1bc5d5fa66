interface Architecture {
  audit: number;
  calls: Record<'socket' | 'clone' | 'seccomp' | 'prctl', number>;
  denied: Record<string, number>;
}

const IO_URING = { io_uring_setup: 425, io_uring_enter: 426, io_uring_register: 427 };
/** A filter cannot read its flags. Programs fall back on `clone`. */
const CLONE3 = 435;

/**
 * io_uring does I/O that strace cannot see. Memory files and System V objects hold memory that no process is charged
 * for. The rest are large parts of the kernel that no server needs.
 */
const ARCHITECTURES: Partial<Record<NodeJS.Architecture, Architecture>> = {
  x64: {
    audit: 0xc000003e,
    calls: { socket: 41, clone: 56, seccomp: 317, prctl: 157 },
    denied: {
      ...IO_URING,
      ...{ memfd_create: 319, memfd_secret: 447, shmget: 29, msgget: 68, semget: 64 },
      ...{ add_key: 248, request_key: 249, keyctl: 250, bpf: 321, perf_event_open: 298, userfaultfd: 323, ptrace: 101 },
    },
  },
  arm64: {
    audit: 0xc00000b7,
    calls: { socket: 198, clone: 220, seccomp: 277, prctl: 167 },
    denied: {
      ...IO_URING,
      ...{ memfd_create: 279, memfd_secret: 447, shmget: 194, msgget: 186, semget: 190 },
      ...{ add_key: 217, request_key: 218, keyctl: 219, bpf: 280, perf_event_open: 241, userfaultfd: 282, ptrace: 117 },
    },
  },
};

const [LOAD, JUMP_IF_EQUAL, JUMP_IF_AT_LEAST, JUMP_IF_ANY_BIT, RETURN] = [0x20, 0x15, 0x35, 0x45, 0x06];
const [NUMBER_OFFSET, ARCHITECTURE_OFFSET, FIRST_ARGUMENT_OFFSET, SECOND_ARGUMENT_OFFSET] = [0, 4, 16, 24];
const ALLOW = 0x7fff0000;
/** ENOSYS, so that programs fall back as they would on an old kernel. */
const DENY = 0x00050000 | 38;
/** Reports success, and does nothing. */
const IGNORE = 0x00050000;
const X32_CALLS = 0x40000000;
/** Sockets to a hypervisor, which a network namespace does not confine. */
const AF_VSOCK = 40;
/** Ways to hide from strace: a child that it does not follow, a filter that outranks its own, and unreadable memory. */
const [CLONE_UNTRACED, SECCOMP_NEW_LISTENER, PR_SET_DUMPABLE] = [0x00800000, 8, 4];

export function supportsSeccomp(): boolean {
  return process.arch in ARCHITECTURES;
}

/** A classic BPF program, as bubblewrap's --seccomp reads it. */
export function seccompFilter(): Buffer {
  const architecture = ARCHITECTURES[process.arch];
  if (!architecture) throw new Error(`There is no seccomp filter for ${process.arch}.`);
  const denyIf = (test: number, value: number): Buffer[] => [instruction(test, value, 0, 1), instruction(RETURN, DENY)];
  const byArgument = (call: number, offset: number, test: number, value: number, verdict = DENY): Buffer[] => [
    instruction(JUMP_IF_EQUAL, call, 0, 4),
    instruction(LOAD, offset),
    instruction(test, value, 0, 1),
    instruction(RETURN, verdict),
    instruction(RETURN, ALLOW),
  ];
  const { socket, clone, seccomp, prctl } = architecture.calls;
  return Buffer.concat([
    instruction(LOAD, ARCHITECTURE_OFFSET),
    instruction(JUMP_IF_EQUAL, architecture.audit, 1, 0),
    instruction(RETURN, DENY),
    instruction(LOAD, NUMBER_OFFSET),
    ...denyIf(JUMP_IF_AT_LEAST, X32_CALLS),
    ...[...Object.values(architecture.denied), CLONE3].flatMap((call) => denyIf(JUMP_IF_EQUAL, call)),
    ...byArgument(socket, FIRST_ARGUMENT_OFFSET, JUMP_IF_EQUAL, AF_VSOCK),
    ...byArgument(clone, FIRST_ARGUMENT_OFFSET, JUMP_IF_ANY_BIT, CLONE_UNTRACED),
    ...byArgument(seccomp, SECOND_ARGUMENT_OFFSET, JUMP_IF_ANY_BIT, SECCOMP_NEW_LISTENER),
    ...byArgument(prctl, FIRST_ARGUMENT_OFFSET, JUMP_IF_EQUAL, PR_SET_DUMPABLE, IGNORE),
    instruction(RETURN, ALLOW),
  ]);
}

function instruction(code: number, operand: number, skipIfTrue = 0, skipIfFalse = 0): Buffer {
  const bytes = Buffer.from([code, 0, skipIfTrue, skipIfFalse, 0, 0, 0, 0]);
  bytes.writeUInt32LE(operand, 4);
  return bytes;
}
