"""The confining worker."""

import sys

from autograder.checker.worker import serve


def main() -> None:
    if sys.platform != "linux":
        sys.exit("it needs Linux")
    from autograder.sandbox import guard, scratch

    with scratch.private_folder() as home:
        try:
            sandbox = guard.prepare(home)
        except (OSError, RuntimeError) as error:
            sys.exit(str(error))
        serve(sandbox.guard)


if __name__ == "__main__":
    main()
