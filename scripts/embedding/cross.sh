# The checks of test-embedding-long that build for Windows, macOS and iOS, with the toolchains of ffi/tests/cross.
cross=$source/ffi/tests/cross
export WINEPREFIX=$root/target/tools/wine WINEDEBUG=-all WINEDLLOVERRIDES='mscoree,mshtml='
windows_programs=(-DSOURCES="$tests/misuse.c;$tests/memory.c;$tests/plan.c;$tests/vulkan.c;$tests/digest.c"
  -DVULKAN_HEADERS="$current_vulkan/include")
# The builtins that Apple's and MinGW's C toolchains supply.
wide_division='__u?(div|mod)ti3'

# Enters the folder $1, and configures for the toolchain file $2 and the settings that follow. Debian has LLVM's tools
# for other systems only in clang's own folder.
enter_cross_build() {
  mkdir -p "$1" && cd "$1"
  PATH=$(dirname "$(realpath "$(command -v clang)")"):$PATH
  settings=(-G Ninja -DCMAKE_BUILD_TYPE=Release -DCMAKE_TOOLCHAIN_FILE="$cross/$2.cmake" "${@:3}")
}

install_library() {
  rm -rf prefix
  cmake -S "$source" -B library "${settings[@]}" "$@"
  cmake --build library
  cmake --install library --prefix prefix
}

build_programs() {
  cmake -S "$cross" -B programs "${settings[@]}" -DCMAKE_PREFIX_PATH="$PWD/prefix" "$@"
  cmake --build programs
}

build_neighbour() {
  rustc --edition 2024 --crate-type staticlib --target "$1" -o "$2" "$source/ffi/tests/consumer/neighbour.rs"
}

# Runs these programs of the Windows build with each library, and those that hold a second Rust library.
run_under_wine() {
  local program
  llvm-readobj --coff-exports prefix/bin/spvlower.dll | sed -n 's/^ *Name: \(.\)/\1/p' | check_exports
  cp prefix/bin/spvlower.dll programs
  for program in "${@/%/-static}" "${@/%/-shared}" neighbour-before neighbour-after; do wine "programs/$program.exe"; done
}

# Compares what a Windows program makes of every file test with what Linux does.
compare_digests_under_wine() {
  print_digests wine "$PWD/$1" | tr -d '\r' | diff "$work/digests.txt" -
}

windows_with_msvc() {
  local name wine_libraries=/usr/lib/x86_64-linux-gnu/wine/x86_64-windows
  provide_rust_std x86_64-pc-windows-msvc
  enter_cross_build msvc msvc
  export MSVC_LIBRARIES=$PWD/sdk
  rm -rf sdk && mkdir sdk
  clang-cl --target=x86_64-pc-windows-msvc /W4 /WX /Zl /c /Fosdk/runtime.obj -- "$cross/msvc_runtime.c"
  llvm-ar qcL sdk/msvcrt.lib sdk/runtime.obj "$wine_libraries"/lib{ucrtbase,ntdll,vcruntime140}.a
  llvm-ar qc sdk/oldnames.lib
  for name in kernel32 userenv ws2_32; do cp "$wine_libraries/lib$name.a" sdk/$name.lib; done

  install_library
  # The archive keeps Rust's builtins, none of which may stand in for a function of the C runtime.
  if comm -12 <(llvm-nm --no-llvm-bc --extern-only --defined-only -j prefix/lib/spvlower.lib | sort -u) \
    <(llvm-nm --extern-only --defined-only -j "$wine_libraries/libucrtbase.a" | sort -u) | grep '^[a-z]'; then
    fail "the archive replaces these functions"
  fi
  # It names no C runtime either, so that it suits /MD and /MT alike.
  if llvm-readobj --coff-directives library/spvlower_*.lib | grep -i defaultlib; then fail "the archive names a library"; fi

  build_neighbour x86_64-pc-windows-msvc neighbour.lib
  build_programs "${windows_programs[@]}" -DNEIGHBOUR="$PWD/neighbour.lib" -DNEIGHBOUR_NEEDS="userenv;ws2_32"
  run_under_wine misuse memory plan vulkan
  compare_digests_under_wine programs/digest-static.exe
}

windows_with_mingw() {
  provide_rust_std x86_64-pc-windows-gnu
  enter_cross_build mingw mingw
  install_library
  llvm-nm --extern-only --defined-only -j prefix/lib/libspvlower.a | grep -v rust_eh_personality | check_exports
  llvm-nm --extern-only --undefined-only -j prefix/lib/libspvlower.a | check_imports "$wide_division|___chkstk_ms"

  build_neighbour x86_64-pc-windows-gnu libneighbour.a
  build_programs "${windows_programs[@]}" -DNEIGHBOUR="$PWD/libneighbour.a" -DNEIGHBOUR_NEEDS="ntdll;userenv;ws2_32"
  # The neighbour imports this function, which it never calls and Wine 8 lacks.
  echo 'int ProcessPrng(void) { return 0; }' | x86_64-w64-mingw32-gcc -shared -x c - -o programs/bcryptprimitives.dll
  run_under_wine misuse memory plan vulkan
  compare_digests_under_wine programs/digest-shared.exe
  x86_64-w64-mingw32-g++ -std=c++17 "${strict[@]}" -static -DSPVLOWER_IS_SMALL=0 -Iprefix/include "$tests/api.cpp" \
    prefix/lib/libspvlower.a -o api.exe
  wine api.exe
}

# Builds for the system $1 and the architectures $2, with the settings that follow. The stub of libSystem holds only the
# documented imports, so a link fails if the library needs more.
link_for_apple() {
  local architecture
  enter_cross_build "$1" apple -DCMAKE_SYSTEM_NAME="$1" -DCMAKE_OSX_ARCHITECTURES="$2"
  # CMake tells the kind of SDK from its name.
  export APPLE_SDK=$PWD/$([[ $1 == iOS ]] && echo iPhoneOS14.0 || echo MacOSX11.0).sdk
  rm -rf "$APPLE_SDK" && cp -r "$cross/apple-sdk" "$APPLE_SDK"
  # clang runs lipo by that name.
  mkdir -p bin && ln -sf "$(command -v llvm-lipo)" bin/lipo && PATH=$PWD/bin:$PATH
  install_library "${@:3}"
  for architecture in ${2//;/ }; do
    llvm-nm --arch="$architecture" --extern-only --defined-only -j prefix/lib/libspvlower.a |
      sed '/rust_eh_personality/d; s/^_//' | check_exports
    llvm-nm --arch="$architecture" --extern-only --defined-only -j prefix/lib/libspvlower.dylib | sed 's/^_//' | check_exports
  done
  build_programs -DSOURCES="$cross/freestanding.c" -DCMAKE_C_FLAGS=-ffreestanding
}

macos() {
  provide_rust_std aarch64-apple-darwin x86_64-apple-darwin
  link_for_apple Darwin "arm64;x86_64" -DSPVLOWER_SMALL=ON
  [[ $(llvm-lipo -archs programs/freestanding-static | xargs -n1 | sort | xargs) == "arm64 x86_64" ]]

  local link=(clang --target=arm64-apple-macos11 -isysroot "$APPLE_SDK" -fuse-ld=lld -mlinker-version=600 -ffreestanding
    -Iprefix/include "$cross/freestanding.c" -o linked)
  # Cargo's own archive links too.
  "${link[@]}" library/cargo/aarch64-apple-darwin/small/libspvlower.a
  # No symbol clashes with another Rust library, even if every member is loaded. That library's imports are left open.
  build_neighbour aarch64-apple-darwin libneighbour.a
  "${link[@]}" -Wl,-all_load,-undefined,dynamic_lookup prefix/lib/libspvlower.a libneighbour.a
  "${link[@]}" -Wl,-all_load,-undefined,dynamic_lookup libneighbour.a prefix/lib/libspvlower.a
}

ios() {
  provide_rust_targets aarch64-apple-ios
  link_for_apple iOS arm64
  llvm-objdump --macho --private-headers programs/freestanding-static | grep -x ' *platform ios'
}
