#!/usr/bin/env bash
# Checks an installed Urchin as its users meet it. Usage: check.sh PREFIX [CMAKE ARGS FOR THE EXAMPLE]
set -euo pipefail
prefix=$(realpath "$1")
shift
here=$(dirname "$(realpath "$0")")
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"

fail() {
  echo "check.sh: $*" >&2
  exit 1
}

awk 'BEGIN { for (i = 0; i < 2000; i++) {
  z = (2 * i + 1) / 2000 - 1; r = sqrt(1 - z * z); print r * cos(2.399963 * i), r * sin(2.399963 * i), z } }' >ball.xyz
"$prefix/bin/urchin-cli" normals ball.xyz -o by-command.xyz
outward=$(awk '$1 * $4 + $2 * $5 + $3 * $6 > 0.99' by-command.xyz | wc -l)
((outward == 2000)) || fail "$outward of 2000 normals face outward"

for packages in "$prefix"/lib/python3.*/site-packages; do
  [[ -d $packages/urchin ]] || continue  # a build with sanitizers has no module
  PYTHONPATH=$packages python -c 'import urchin; urchin.write("by-python.xyz", urchin.normals("ball.xyz"))'
  cmp by-command.xyz by-python.xyz
done

if [[ -n ${DISPLAY:-} ]]; then
  "$prefix/bin/urchin" ball.xyz --compute --screenshot window.png
  [[ -s window.png ]] || fail "the window left no picture"
else
  "$prefix/bin/urchin" --version
fi

# Each installed header compiles alone, so none needs one that was left out.
cp -r "$here/example" example
find "$prefix/include/urchin" -name '*.hpp' -printf '%P\n' | while read -r header; do
  echo "#include <urchin/$header>" >"example/alone-${header//\//-}.cpp"
done
cat >>example/CMakeLists.txt <<'END'
file(GLOB alone alone-*.cpp)
target_sources(orient PRIVATE ${alone})
END
cmake -S example -B build -G Ninja -Durchin_ROOT="$prefix" "$@"
cmake --build build
build/orient ball.xyz by-library.xyz
cmp by-command.xyz by-library.xyz
[[ ! -e $prefix/include/urchin/gpu/runtime ]] || fail "internal headers are installed"

entry=$prefix/share/applications/urchin.desktop
grep -qxF "Exec=\"$prefix/bin/urchin\" %F" "$entry" || fail "the desktop entry does not start this program"
[[ -f $(sed -n 's/^Icon=//p' "$entry") ]] || fail "the desktop entry's icon is missing"
sed -n 's/.*<mime-type type="\(.*\)">/\1/p' "$prefix/share/mime/packages/urchin.xml" | while read -r type; do
  grep -q "^MimeType=.*$type;" "$entry" || fail "the desktop entry does not open $type"
done
