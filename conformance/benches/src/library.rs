//! The size and speed of the shared library as CMake installs it.

use anyhow::Result;

use crate::measure::{SCRATCH, table, tool};

const HERE: &str = "conformance/benches";

pub fn print() -> Result<()> {
    table(&["`libspvlower.so`", "Stripped size", "Tiled matmul, warm context"]);
    for setting in [None, Some("SPVLOWER_MIN_SIZE"), Some("SPVLOWER_SMALL"), Some("SPVLOWER_FAST")] {
        let name = setting.map_or("Default".into(), |setting| format!("`{setting}`"));
        let flag = setting.map_or(String::new(), |setting| format!(" -D{setting}=ON"));
        let build = format!("{SCRATCH}/library-{}", setting.unwrap_or("default"));
        tool(&format!("cmake -S . -B {build}{flag} -DCMAKE_INSTALL_LIBDIR=lib"))?;
        tool(&format!("cmake --build {build}"))?;
        tool(&format!("cmake --install {build} --strip --prefix {build}/installed"))?;
        let library = format!("{build}/installed/lib/libspvlower.so");
        tool(&format!(
            "c++ -std=c++17 -O2 -Wall -Wextra -Wpedantic -Werror -Iinclude {HERE}/time_compile.cpp {library} \
             -Wl,-rpath,$ORIGIN/installed/lib -o {build}/time_compile"
        ))?;
        let time = tool(&format!("{build}/time_compile {HERE}/kernels/matmul_tiled.mlir"))?;
        println!("| {name} | {} KiB | {} µs |", std::fs::metadata(library)?.len().div_ceil(1024), time.trim());
    }
    Ok(())
}
