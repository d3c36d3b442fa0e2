# What test-embedding and test-embedding-long share. They work on a copy of the tree, as a user would on a clone.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/../.."

. scripts/drivers.sh

root=$PWD
work=$root/target/embedding
source=$work/source
prefix=$work/prefix
tests=$source/ffi/tests/c
archive=$prefix/lib/libspvlower.a
strict=(-Wall -Wextra -Wpedantic -Werror)
sanitizers="-fsanitize=address,undefined -fno-sanitize-recover=all"
gpu_examples=(bool_mask engine driver_kernel fuse network record_plan second_start)
memcheck=(valgrind --quiet --error-exitcode=1 --leak-check=full)
export PATH=$root/target/tools/bin:$PATH CMAKE_BUILD_PARALLEL_LEVEL=$(nproc)
unset CARGO_TARGET_DIR

fail() {
  echo "$*" >&2
  exit 1
}

# Runs the checks that the command line names, or else all of them. Only a failure shows its output.
run_checks() {
  local check started
  mkdir -p "$work"
  for check in "$@"; do
    started=$SECONDS
    set +e
    (set -ex; cd "$work"; "$check") >"$work/$check.log" 2>&1
    (($? == 0)) || { tail -n 60 "$work/$check.log"; fail "FAILED $check: see $work/$check.log"; }
    set -e
    echo "ok $check ($((SECONDS - started)) s)"
  done
}

# Prints the Nth block of this language in a Markdown file of the copy.
doc_block() {
  awk -v fence='```'"$2" -v wanted="$3" '
    /^```/ { inside = $0 == fence && ++seen == wanted; next }
    inside { print; found = 1 }
    END { exit !found }' "$source/$1"
}

# Copies the working tree to a repository of its own. Files keep their times, so a second run rebuilds only changes.
copy_tree() {
  rm -rf files && mkdir -p files "$source"
  git -C "$root" ls-files -z --cached --others --exclude-standard |
    tar -C "$root" --null --files-from=- --ignore-failed-read -c | tar -C files -x
  rsync -a --delete --exclude=/.git --exclude=/build --exclude=/target files/ "$source"
  git -C "$source" init -q -b main
  git -C "$source" add -A
  git -C "$source" -c user.name=test -c user.email=test@localhost -c commit.gpgsign=false commit -q --allow-empty -m Copy
}

install_as_documented() {
  rm -rf "$prefix"
  doc_block docs/building.md sh 1 >install.sh
  (cd "$source" && PREFIX=$prefix bash -e "$work/install.sh")
  # Some systems call it lib64.
  [[ -e $prefix/lib ]] || ln -s lib64 "$prefix/lib"
}

# Checks that the names on standard input are just the header's functions.
check_exports() {
  diff <(grep -oP '^(?!typedef|#|struct \w+,).*?\Kspvl_\w+(?=\()' "$source/ffi/tests/abi.txt" | sort) \
    <(grep -vE '^$|:$' | sort -u)
}

# Checks that the names on standard input are among the imports that the manual lists, or match the pattern $1.
check_imports() {
  if grep -vE "^$|:$|^(memcpy|memmove|memset|memcmp|bcmp|abort${1:+|$1})(@.*)?$"; then fail "these may not be imported"; fi
}

# Checks the exports and imports of an ELF library.
check_symbols() {
  local table=--extern-only
  [[ $1 == *.a ]] || table=--dynamic
  llvm-nm $table --defined-only -j "$1" | check_exports
  llvm-nm $table --undefined-only -j "$1" | check_imports
}

# Proves that no function of a sealed archive can panic. Sealing keeps only the code that the API can reach, and every
# panic goes through the panic handler to `abort`, so neither may be left.
check_no_panic() {
  llvm-nm --demangle "$1" >all-symbols
  grep -q ' t .*spvlower_core' all-symbols || fail "$1 has lost the names of its functions"
  grep -E ' U abort$|rust_begin_unwind|core::panicking' all-symbols || return 0
  "$source/scripts/embedding/panic-callers" "$1"
  fail "$1 can panic"
}

# Builds examples-c in the folder $1 with the C and C++ compilers $2 and $3 and the flags $4.
build_examples() {
  CC=$2 CXX=$3 cmake -S "$source/examples-c" -B "$1" -DCMAKE_PREFIX_PATH="$prefix" \
    -DCMAKE_C_FLAGS="-g $4" -DCMAKE_CXX_FLAGS="-g $4"
  cmake --build "$1"
}

# Makes sure that rustc can build for these targets: with their libraries, or else with the sources of `core`.
provide_rust_targets() {
  local sysroot target missing=()
  sysroot=$(rustc --print sysroot)
  for target in "$@"; do [[ -d $sysroot/lib/rustlib/$target/lib ]] || missing+=("$target"); done
  ((${#missing[@]})) && [[ ! -d $sysroot/lib/rustlib/src ]] || return 0

  local version copy
  version=$(rustc --version | cut -d' ' -f2)
  copy=$root/target/tools/rust-$version
  if [[ ! -d $copy/lib/rustlib/src ]]; then
    if ! command -v micromamba; then
      rustup target add "${missing[@]}"
      return
    fi
    rm -rf "$copy" "$copy-src" && mkdir -p "$copy"
    micromamba create -y -q -p "$copy-src" --override-channels -c conda-forge --no-deps "rust-src=$version"
    cp -al "$sysroot"/{bin,lib} "$copy" 2>/dev/null || { rm -rf "$copy"/{bin,lib} && cp -a "$sysroot"/{bin,lib} "$copy"; }
    mv "$copy-src/lib/rustlib/src" "$copy/lib/rustlib/"
  fi
  export PATH=$copy/bin:$PATH
}

# Builds the standard library of the target $1 into the folder $2. Like Rust's own builds, it unwinds, holds bitcode and
# has one object for each builtin, all of which decides what an archive defines and needs.
build_rust_std() {
  mkdir -p "$2.build/src" && touch "$2.build/src/lib.rs"
  printf '%s\n' '[package]' 'name = "empty"' 'edition = "2024"' '[workspace]' '[profile.release]' 'opt-level = 1' \
    'package.compiler_builtins.codegen-units = 10000' >"$2.build/Cargo.toml"
  RUSTC_BOOTSTRAP=1 RUSTFLAGS=-Cembed-bitcode=yes \
    cargo build --manifest-path "$2.build/Cargo.toml" --release -Zbuild-std=std --target "$1"
  rm "$2.build/target/$1"/release/deps/*empty-*
  mkdir -p "$2" && mv "$2.build/target/$1/release/deps" "$2/lib" && rm -r "$2.build"
}

# Makes sure that rustc has the standard library of these targets. With the project's own copy of the toolchain, that is
# conda-forge's package where there is one, and otherwise a build from source.
provide_rust_std() {
  local target folder package
  provide_rust_targets "$@"
  for target in "$@"; do
    folder=$(rustc --print sysroot)/lib/rustlib/$target
    package=rust-std-$target=$(rustc --version | cut -d' ' -f2)
    if [[ -d $folder/lib ]]; then
      continue
    elif [[ $folder != "$root"/target/* ]]; then
      rustup target add "$target"
    elif micromamba create -y -q -p "$folder.conda" --override-channels -c conda-forge --no-deps "$package"; then
      mv "$folder.conda/lib/rustlib/$target" "$folder" && rm -r "$folder.conda"
    else
      build_rust_std "$target" "$folder"
    fi
  done
}
