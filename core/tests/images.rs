//! What reflection and the target's limits say about images and device addresses.

use spvlower_core::{Context, Error, Options, Target};

/// The reflection as JSON, or the error and its message.
fn reflect(target: &str, arguments: &str, body: &str) -> Result<String, (Error, String)> {
    let source = format!(
        "!image = memref<?x3xvector<3xui8>, #spirv.storage_class<Image>>
         !pair = memref<2xvector<2xf32>, #spirv.storage_class<Image>>
         !address = memref<?xvector<2xf32>, #spirv.storage_class<PhysicalStorageBuffer>>
         gpu.module @m {{ gpu.func @main({arguments}) kernel {{ {body} gpu.return }} }}"
    );
    let (mut context, target, mut options) = (Context::default(), Target::preset(target), Options::default());
    (options.target, options.workgroup_size) = (target.as_ref(), Some([1; 3]));
    let mut json = Vec::new();
    match context.compile(source.as_bytes(), &options) {
        Ok(module) => module.write_json(&mut |piece| json.extend(piece)),
        Err(error) => return Err((error, context.diagnostic().message().into())),
    }
    Ok(String::from_utf8(json).unwrap())
}

#[test]
fn json_has_descriptors_formats_and_addresses() {
    let body = "%x = affine.load %c[0] : !address affine.store %x, %b[0] : !pair";
    let json = reflect("vulkan1.4", "%a: !image, %b: !pair, %c: !address", body).unwrap();
    for part in [
        r#""vulkan_features": ["shaderStorageImageExtendedFormats", "bufferDeviceAddress"]"#,
        r#""binding": 0, "kind": "combined_image_sampler", "element": "vector<3xui8>", "element_bits": 32, "bytes": null"#,
        r#""format": "VK_FORMAT_R8G8B8A8_UINT", "dimensions": 2, "extent": [3, null, 1], "read": false"#,
        r#""binding": 1, "kind": "storage_image", "element": "vector<2xf32>", "element_bits": 64, "bytes": 16"#,
        r#""format": "VK_FORMAT_R32G32_SFLOAT", "dimensions": 1, "extent": [2, 1, 1], "read": false, "written": true}"#,
        r#""role": "address", "dimension": 0, "offset": 8, "bytes": 8, "type": "i64", "read": true, "written": false}"#,
        r#""push_constant_bytes": 20"#,
    ] {
        assert!(json.contains(part), "{part}\n{json}");
    }
    assert!(!json.contains(r#""binding": 2"#), "{json}");
}

#[test]
fn images_are_counted_by_their_kind() {
    let with = |count: u32, written: u32| {
        let arguments: String = (0..count).map(|n| format!(", %m{n}: !pair")).collect();
        let body: String = (0..written).map(|n| format!("affine.store %x, %m{n}[0] : !pair ")).collect();
        reflect("vulkan1.4", &format!("%x: vector<2xf32>{arguments}"), &body).map(drop)
    };
    let exceeds = |what, needed, limit| {
        Err((Error::Limit, format!("{what}: the kernel needs {needed}, and the limit of vulkan1.4 is {limit}")))
    };
    assert_eq!(with(20, 4), Ok(()));
    assert_eq!(with(20, 5), exceeds("storage images", 5, 4));
    assert_eq!(with(20, 3), exceeds("sampled images", 17, 16));
}
