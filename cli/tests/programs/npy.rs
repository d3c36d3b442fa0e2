//! `.npy` files, made and read without the command's own code, and a small program that takes some.

use crate::shell::Folder;
use bytemuck::{Pod, cast_slice};

pub fn with_header<T: Pod>(header: &str, values: &[T]) -> Vec<u8> {
    [b"\x93NUMPY\x01\x00", &(header.len() as u16 + 1).to_le_bytes()[..], header.as_bytes(), b"\n", cast_slice(values)]
        .concat()
}

/// `shape` is what is between the parentheses, such as `3,`.
pub fn npy<T: Pod>(descr: &str, shape: &str, values: &[T]) -> Vec<u8> {
    with_header(&format!("{{'descr': '{descr}', 'fortran_order': False, 'shape': ({shape}), }}"), values)
}

#[track_caller]
pub fn assert_holds<T: Pod>(file: &[u8], descr: &str, shape: &str, values: &[T]) {
    let (header, data) = file[10..].split_at(u16::from_le_bytes([file[8], file[9]]).into());
    let header = String::from_utf8_lossy(header).replace(' ', "").replace(",)", ")");
    let shape = format!("({})", shape.replace(' ', "").trim_end_matches(','));
    assert!(header.contains(&format!("'{descr}'")) && header.contains(&shape) && header.contains("False"), "{header}");
    assert_eq!(data, cast_slice::<T, u8>(values), "{header}");
}

/// Looks each id up in a table, asserts that it is there, and adds a bias.
pub const LOOKUP: &str = r#"func.func @lookup(%ids: tensor<?xi32>, %bias: f32) -> tensor<?xf32> {
  %table = arith.constant dense<[1.5, 2.5, 3.5]> : tensor<3xf32>
  %c0 = arith.constant 0 : index
  %c3 = arith.constant 3 : i32
  %count = tensor.dim %ids, %c0 : tensor<?xi32>
  %empty = tensor.empty(%count) : tensor<?xf32>
  %found = linalg.map ins(%ids : tensor<?xi32>) outs(%empty : tensor<?xf32>) (%id: i32, %old: f32) {
    %known = arith.cmpi ult, %id, %c3 : i32
    cf.assert %known, "unknown id"
    %row = arith.index_cast %id : i32 to index
    %entry = tensor.extract %table[%row] : tensor<3xf32>
    %biased = arith.addf %entry, %bias : f32
    linalg.yield %biased : f32
  }
  return %found : tensor<?xf32>
}"#;

pub const RUN_LOOKUP: &str = "spvlower run lookup.mlir --input ids.npy --input bias.npy";

/// A folder with all that [`RUN_LOOKUP`] needs.
pub fn lookup_folder() -> Folder {
    let folder = Folder::empty();
    folder.write("lookup.mlir", LOOKUP);
    folder.write("ids.npy", &npy("<i4", "3,", &[2, 0, 1]));
    folder.write("bias.npy", &npy("<f4", "", &[10f32]));
    folder
}

pub fn printed(folder: &Folder, script: &str) -> String {
    String::from_utf8(folder.run(script, 0).stdout).unwrap()
}
