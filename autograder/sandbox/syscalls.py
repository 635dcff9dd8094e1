"""The seccomp allow-list. It is compiled once, and loading it is one system call.

Landlock or the jail decides which files the calls may touch. Every other call fails with EPERM, which Python
raises as a PermissionError on the student's own line.
"""

import ctypes
import errno
import fcntl
import os
import tempfile
import termios
from collections.abc import Callable

ALLOWED = """
    brk mmap munmap mremap mprotect madvise mbind
    read readv pread64 write writev pwrite64 lseek close dup dup2 dup3 pipe pipe2 ftruncate fsync fdatasync
    stat lstat fstat newfstatat statx access faccessat faccessat2 readlink readlinkat getdents64 getcwd
    chdir unlink unlinkat rmdir rename renameat renameat2
    futex set_robust_list rseq sched_yield sched_getaffinity getcpu exit exit_group restart_syscall
    rt_sigaction rt_sigprocmask rt_sigreturn sigaltstack pause alarm setitimer getitimer
    clock_gettime clock_getres clock_nanosleep nanosleep gettimeofday time times getrusage
    poll ppoll select pselect6
    getpid gettid getppid getuid geteuid getgid getegid getrlimit getrandom uname sysinfo
"""

CLONE_THREAD = 0x10000
CLONE_NAMESPACES = 0x7E020000
PR_SET_PDEATHSIG, PR_SET_SECCOMP, PR_SET_NO_NEW_PRIVS = 1, 22, 38
SECCOMP_MODE_FILTER = 2

_libc = ctypes.CDLL(None, use_errno=True)
_libc.prctl.argtypes = (ctypes.c_int, *[ctypes.c_ulong] * 4)


class _Program(ctypes.Structure):
    _fields_ = [("length", ctypes.c_ushort), ("instructions", ctypes.c_char_p)]


def prctl(option: int, first: int, second: int = 0) -> None:
    if _libc.prctl(option, first, second, 0, 0) != 0:
        raise OSError(ctypes.get_errno(), f"prctl({option}): {os.strerror(ctypes.get_errno())}")


def prepare() -> Callable[[], None]:
    """Return the function that puts the calling process under the allow-list for good."""
    code = _compile()
    program = _Program(len(code) // 8, code)

    def load() -> None:
        prctl(PR_SET_NO_NEW_PRIVS, 1)
        prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, ctypes.addressof(program))

    return load


def _compile() -> bytes:
    import pyseccomp as seccomp  # raises if libseccomp is missing, which the caller reports

    rules = seccomp.SyscallFilter(seccomp.ERRNO(errno.EPERM))

    def allow(name: str, *conditions: seccomp.Arg) -> None:
        if (
            seccomp.resolve_syscall(seccomp.Arch.NATIVE, name) >= 0
        ):  # processors differ in the calls they have
            rules.add_rule(seccomp.ALLOW, name, *conditions)

    def bits(argument: int, mask: int, value: int) -> seccomp.Arg:
        return seccomp.Arg(argument, seccomp.MASKED_EQ, mask, value)

    for name in ALLOWED.split():
        allow(name)

    # Threads, but not processes. A filter cannot see clone3's flags; told that it is absent, libc uses clone.
    allow("clone", bits(0, CLONE_THREAD | CLONE_NAMESPACES, CLONE_THREAD))
    rules.add_rule(seccomp.ERRNO(errno.ENOSYS), "clone3")

    # O_TRUNC empties even a file that is opened for reading, and Landlock ignores that before Linux 6.2.
    for name, flags in (("open", 1), ("openat", 2)):
        allow(name, bits(flags, os.O_TRUNC, 0))
        allow(name, bits(flags, os.O_TRUNC | 3, os.O_TRUNC | os.O_WRONLY))
        allow(name, bits(flags, os.O_TRUNC | 3, os.O_TRUNC | os.O_RDWR))

    # A folder that its owner cannot enter could be neither measured nor removed.
    allow("mkdir", bits(1, 0o700, 0o700))
    allow("mkdirat", bits(2, 0o700, 0o700))

    # Not F_SETOWN, which has the kernel signal another process, nor locks, which could stall one.
    for command in (
        fcntl.F_DUPFD,
        fcntl.F_DUPFD_CLOEXEC,
        fcntl.F_GETFD,
        fcntl.F_SETFD,
        fcntl.F_GETFL,
        fcntl.F_SETFL,
    ):
        allow("fcntl", seccomp.Arg(1, seccomp.EQ, command))
    for command in (termios.FIOCLEX, termios.FIONCLEX, termios.FIONBIO):
        allow("ioctl", seccomp.Arg(1, seccomp.EQ, command))

    allow("prlimit64", seccomp.Arg(0, seccomp.EQ, 0), seccomp.Arg(2, seccomp.EQ, 0))  # reading its own limits

    with tempfile.TemporaryFile() as file:
        rules.export_bpf(file)
        file.seek(0)
        return file.read()
