//! The ABI only grows. `abi.txt` holds one line for each fact that compiled callers rely on, and no line may go away.
//!
//! A struct's fields are numbered, and the same types in the same order have the same layout on every platform.

use std::io::Write;
use std::path::PathBuf;

fn path(name: &str) -> PathBuf {
    PathBuf::from(env!("CARGO_MANIFEST_DIR")).join(name)
}

fn header() -> String {
    std::fs::read_to_string(path("../include/spvlower.h")).unwrap()
}

fn facts(header: &str) -> Vec<String> {
    let generated = header.split("#endif  /* SPVLOWER_H */").next().unwrap();
    let (mut facts, mut code) = (Vec::new(), String::new());
    for line in generated.lines().map(str::trim) {
        if line.starts_with("#define SPVL_") && !line.starts_with("#define SPVL_VERSION ") {
            facts.push(line.to_owned());
        } else if !line.starts_with(['/', '#']) && !line.contains("extern \"C\"") {
            code.extend([line, " "]);
        }
    }
    let mut open: Option<(&str, Vec<&str>)> = None;
    for statement in code.split(';').map(str::trim).filter(|statement| !statement.is_empty()) {
        match (statement.split_once(" { "), &mut open) {
            (Some((head, field)), _) => open = Some((head.trim_start_matches("typedef "), vec![field])),
            (None, Some((name, fields))) if statement.starts_with('}') => {
                facts.extend(fields.iter().enumerate().map(|(index, field)| format!("{name}, field {index}: {field}")));
                if fields[0] != "uint32_t size" {
                    facts.push(format!("{name} ends after {} fields", fields.len()));
                }
                open = None;
            }
            (None, Some((_, fields))) => fields.push(statement),
            (None, None) => facts.push(statement.to_owned()),
        }
    }
    facts
}

fn broken(promised: &[String], header: &str) -> Vec<String> {
    let current = facts(header);
    promised.iter().filter(|fact| !current.contains(fact)).cloned().collect()
}

#[test]
fn every_promise_is_kept_and_recorded() {
    let promised: Vec<_> = std::fs::read_to_string(path("tests/abi.txt")).unwrap().lines().map(String::from).collect();
    assert_eq!(broken(&promised, &header()), [""; 0], "these changed or went away");

    let added: Vec<_> = facts(&header()).into_iter().filter(|fact| !promised.contains(fact)).collect();
    if std::env::var_os("SPVLOWER_BLESS").is_some() {
        let mut file = std::fs::File::options().append(true).open(path("tests/abi.txt")).unwrap();
        added.iter().for_each(|fact| writeln!(file, "{fact}").unwrap());
    } else {
        assert_eq!(added, [""; 0], "to promise these, run `SPVLOWER_BLESS=1 cargo test -p spvlower-ffi --test abi`");
    }
}

#[test]
fn changes_are_noticed_and_additions_are_not() {
    let header = header();
    let breaks = |from: &str, to: &str| {
        assert!(header.contains(from), "{from}");
        !broken(&facts(&header), &header.replace(from, to)).is_empty()
    };
    assert!(breaks("SPVL_ERROR_LIMIT 4", "SPVL_ERROR_LIMIT 9"));
    assert!(breaks("uint32_t spvl_version(void)", "uint64_t spvl_version(void)"));
    assert!(breaks("uint64_t spvl_build_id(void);", ""));
    assert!(breaks("typedef uint32_t spvl_status", "typedef uint8_t spvl_status"));
    assert!(breaks("uint32_t bool_bits;", "uint32_t inserted;\nuint32_t bool_bits;"));
    assert!(breaks("} spvl_bind;", "uint64_t appended;\n} spvl_bind;"));
    assert!(!breaks("} spvl_options;", "uint64_t appended;\n} spvl_options;"));
    assert!(!breaks("uint32_t spvl_version(void);", "uint32_t spvl_version(void);\nvoid spvl_added(void);"));
}
