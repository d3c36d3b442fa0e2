//! Runs the programs in `cases/`. Each starts with `// case: NAME`, and these lines say what it is given and gives:
//!
//! | Line | Meaning |
//! | --- | --- |
//! | `// input 2x3: 1 2 3 4 5 6` | The next argument. A scalar has no shape. `4..7` is 4 5 6, and `7*3` is 7 7 7. |
//! | `// output 2: 6 15` | The next output. |
//! | `// groups: 2 1 1` | It is a single kernel. |
//! | `// dispatches: 1` | How many a run takes. |
//! | `// error 3: text` | It is refused, or fails an assertion, at that line of the case and with this text. |

use crate::device::{Array, TARGETS, run};

fn array(shape: &str, values: &str) -> Array {
    let number = |text: &str| text.parse::<f64>().unwrap_or_else(|_| panic!("`{text}` is no number"));
    let expand = |word: &str| match (word.split_once(".."), word.split_once('*')) {
        (Some((first, end)), _) => (number(first) as i64..number(end) as i64).map(|n| n as f64).collect(),
        (_, Some((value, count))) => vec![number(value); number(count) as usize],
        _ => vec![number(word)],
    };
    let shape = shape.split('x').filter(|size| !size.is_empty()).map(|size| number(size) as i64).collect();
    Array { shape, values: values.split_whitespace().flat_map(expand).collect() }
}

fn check(case: &str, target: Option<&str>) -> Result<(), String> {
    let lines = |key: &'static str| {
        let rests = case.lines().filter_map(move |line| line.strip_prefix("// ")?.strip_prefix(key)?.split_once(':'));
        rests.map(|(detail, text)| (detail.trim(), text.trim()))
    };
    let [inputs, wanted] =
        ["input", "output"].map(|key| lines(key).map(|(shape, values)| array(shape, values)).collect::<Vec<_>>());
    let groups =
        lines("groups").next().map(|(_, text)| std::array::from_fn(|axis| array("", text).values[axis] as u32));
    let outcome = match (run(case, &inputs, groups, target), lines("error").next()) {
        (Err(error), Some((line, text))) if error.starts_with(&format!("input:{line}:")) && error.contains(text) => {
            return Ok(());
        }
        (Ok(_), Some((_, text))) => return Err(format!("it ran, and should fail with `{text}`")),
        (outcome, _) => outcome?,
    };
    let is_close = |(got, want): (&f64, &f64)| got == want || want.fract() != 0.0 && (got - want).abs() < 1e-5;
    let agree = |(got, want): (&Array, &Array)| {
        got.shape == want.shape
            && got.values.len() == want.values.len()
            && got.values.iter().zip(&want.values).all(is_close)
    };
    if outcome.outputs.len() != wanted.len() || !outcome.outputs.iter().zip(&wanted).all(agree) {
        return Err(format!("it gave {:?}", outcome.outputs).chars().take(600).collect());
    }
    match lines("dispatches").find(|(_, count)| count.parse() != Ok(outcome.dispatches)) {
        Some(_) => Err(format!("it took {} dispatches", outcome.dispatches)),
        None => Ok(()),
    }
}

fn check_file(name: &str) {
    let text =
        std::fs::read_to_string(format!("{}/tests/planner/cases/{name}.mlir", env!("CARGO_MANIFEST_DIR"))).unwrap();
    let cases: Vec<_> = text.split("// case:").skip(1).map(|case| format!("// case:{case}")).collect();
    let runs = cases.iter().flat_map(|case| TARGETS.map(|target| (case, target)));
    let failures: Vec<_> = runs
        .filter_map(|(case, target)| {
            let failure = check(case, target).err()?;
            Some(format!("{} on {}: {failure}", case.lines().next()?, target.unwrap_or("the device")))
        })
        .collect();
    assert!(!cases.is_empty() && failures.is_empty(), "{}", failures.join("\n"));
}

#[test]
fn tensors() {
    check_file("tensors");
}

#[test]
fn structured_operations() {
    check_file("structured");
}

#[test]
fn control_flow() {
    check_file("control");
}

#[test]
fn memrefs_and_launches() {
    check_file("memrefs");
}

#[test]
fn refusals() {
    check_file("refusals");
}
