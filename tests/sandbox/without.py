"""`python without.py FEATURE,... COMMAND...` runs a command as on a machine that lacks the features."""

import errno
import os
import sys

import pyseccomp as seccomp

CALLS = {"landlock": ("landlock_create_ruleset", errno.ENOSYS), "chroot": ("chroot", errno.EPERM)}

features, *command = sys.argv[1:]
rules = seccomp.SyscallFilter(seccomp.ALLOW)
for feature in features.split(","):
    if feature == "root":
        os.setgroups([])
        os.setgid(54321)
        os.setuid(54321)
    elif feature == "links":
        for call in ("link", "linkat"):
            rules.add_rule(seccomp.ERRNO(errno.EXDEV), call)
    else:
        call, number = CALLS[feature]
        rules.add_rule(seccomp.ERRNO(number), call)
rules.load()
os.execv(command[0], command)
