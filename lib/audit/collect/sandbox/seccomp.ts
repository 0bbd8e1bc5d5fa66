interface Architecture {
  audit: number;
  socket: number;
  denied: Record<string, number>;
}

const IO_URING = { io_uring_setup: 425, io_uring_enter: 426, io_uring_register: 427 };

/**
 * io_uring does I/O that strace cannot see. Memory files and System V objects hold memory that no process is charged
 * for. The rest are large parts of the kernel that no server needs.
 */
const ARCHITECTURES: Partial<Record<NodeJS.Architecture, Architecture>> = {
  x64: {
    audit: 0xc000003e,
    socket: 41,
    denied: {
      ...IO_URING,
      ...{ memfd_create: 319, memfd_secret: 447, shmget: 29, msgget: 68, semget: 64 },
      ...{ add_key: 248, request_key: 249, keyctl: 250, bpf: 321, perf_event_open: 298, userfaultfd: 323, ptrace: 101 },
    },
  },
  arm64: {
    audit: 0xc00000b7,
    socket: 198,
    denied: {
      ...IO_URING,
      ...{ memfd_create: 279, memfd_secret: 447, shmget: 194, msgget: 186, semget: 190 },
      ...{ add_key: 217, request_key: 218, keyctl: 219, bpf: 280, perf_event_open: 241, userfaultfd: 282, ptrace: 117 },
    },
  },
};

const [LOAD, JUMP_IF_EQUAL, JUMP_IF_AT_LEAST, RETURN] = [0x20, 0x15, 0x35, 0x06];
const [NUMBER_OFFSET, ARCHITECTURE_OFFSET, FIRST_ARGUMENT_OFFSET] = [0, 4, 16];
const ALLOW = 0x7fff0000;
/** ENOSYS, so that programs fall back as they would on an old kernel. */
const DENY = 0x00050000 | 38;
const X32_CALLS = 0x40000000;
/** Sockets to a hypervisor, which a network namespace does not confine. */
const AF_VSOCK = 40;

export function supportsSeccomp(): boolean {
  return process.arch in ARCHITECTURES;
}

/** A classic BPF program, as bubblewrap's --seccomp reads it. */
export function seccompFilter(): Buffer {
  const architecture = ARCHITECTURES[process.arch];
  if (!architecture) throw new Error(`There is no seccomp filter for ${process.arch}.`);
  const denyIf = (test: number, value: number): Buffer[] => [instruction(test, value, 0, 1), instruction(RETURN, DENY)];
  return Buffer.concat([
    instruction(LOAD, ARCHITECTURE_OFFSET),
    instruction(JUMP_IF_EQUAL, architecture.audit, 1, 0),
    instruction(RETURN, DENY),
    instruction(LOAD, NUMBER_OFFSET),
    ...denyIf(JUMP_IF_AT_LEAST, X32_CALLS),
    ...Object.values(architecture.denied).flatMap((call) => denyIf(JUMP_IF_EQUAL, call)),
    instruction(JUMP_IF_EQUAL, architecture.socket, 0, 3),
    instruction(LOAD, FIRST_ARGUMENT_OFFSET),
    ...denyIf(JUMP_IF_EQUAL, AF_VSOCK),
    instruction(RETURN, ALLOW),
  ]);
}

function instruction(code: number, operand: number, skipIfTrue = 0, skipIfFalse = 0): Buffer {
  const bytes = Buffer.from([code, 0, skipIfTrue, skipIfFalse, 0, 0, 0, 0]);
  bytes.writeUInt32LE(operand, 4);
  return bytes;
}
