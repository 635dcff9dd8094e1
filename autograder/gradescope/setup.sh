#!/usr/bin/env bash
# Gradescope runs this once, as root, when it builds the image.
# CS231N_PYTHON names a Python that has requirements.txt already; then nothing is installed.
set -euo pipefail
cd "$(dirname "$0")"
# Gradescope may run a copy of this script from the folder above.
if [ -d source/course ]; then cd source; fi
chmod go-rwx .

install() {
  apt-get update -qq
  DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "$@"
}

python=${CS231N_PYTHON:-}
if [ -z "$python" ]; then
  dpkg -s libseccomp2 >/dev/null 2>&1 || install libseccomp2
  for candidate in python3 python3.14 python3.13 python3.12 python3.11; do
    if "$candidate" -c 'import ensurepip, sys; sys.exit(sys.version_info < (3, 11))' 2>/dev/null; then
      python=$candidate
      break
    fi
  done
  if [ -z "$python" ]; then
    if python3 -c 'import sys; sys.exit(sys.version_info < (3, 11))' 2>/dev/null; then
      install python3-venv
      python=python3
    else
      # This goes beside Ubuntu 22.04's python3, which is 3.10 and which Gradescope's own scripts need.
      install python3.11 python3.11-venv
      python=/usr/bin/python3.11
    fi
  fi
  # Outside this folder, since confined code must be able to read NumPy.
  "$python" -m venv ../cs231n-venv
  python=$(cd .. && pwd)/cs231n-venv/bin/python
  "$python" -m pip install --quiet --no-cache-dir --disable-pip-version-check -r requirements.txt
fi
printf '%s\n' "$python" >python.txt

OPENBLAS_NUM_THREADS=1 PYTHONUTF8=1 "$python" -m autograder.gradescope prove
