//! The operations of the `gpu` dialect that run on the host.

use super::attributes::*;
use super::macros::operations;
use crate::base::{OrInternal, Result};
use crate::ir::verify::Checker;
use crate::ir::{Type, Value};

operations! {
    LaunchFunc = "gpu.launch_func" {
        operands: [
            async_dependencies: Variadic(AsyncToken),
            grid_size_x: SignlessIntegerOrIndex, grid_size_y: SameAs(grid_size_x), grid_size_z: SameAs(grid_size_x),
            block_size_x: SameAs(grid_size_x), block_size_y: SameAs(grid_size_x), block_size_z: SameAs(grid_size_x),
            cluster_size_x: Optional(SameAs(grid_size_x)),
            cluster_size_y: Optional(SameAs(grid_size_x)),
            cluster_size_z: Optional(SameAs(grid_size_x)),
            dynamic_shared_memory_size: Optional(I32),
            kernel_operands: Variadic(Any),
            async_object: Optional(Any),
        ],
        results: [async_token: Optional(AsyncToken)],
        attributes: [kernel: SymbolRefAttr],
        effects: [Unknown],
        traits: [Host],
        format: "custom<AsyncDependencies>($async_token, $async_dependencies)
                 (`<` $async_object^ `:` type($async_object) `>`)? $kernel
                 (`clusters` `in` `(` $cluster_size_x^ `,` $cluster_size_y `,` $cluster_size_z `)`)?
                 `blocks` `in` `(` $grid_size_x `,` $grid_size_y `,` $grid_size_z `)`
                 `threads` `in` `(` $block_size_x `,` $block_size_y `,` $block_size_z `)`
                 custom<TypeOrIndex>($grid_size_x) (`dynamic_shared_memory_size` $dynamic_shared_memory_size^)?
                 custom<LaunchFuncOperands>($kernel_operands) attr-dict",
        verify: verify_launch_func,
    }

    /// The body's arguments are the ids of the block and the thread, the sizes of the grid and the block, the id and
    /// size of the cluster if there is one, and then the workgroup and private attributions.
    Launch = "gpu.launch" {
        operands: [
            async_dependencies: Variadic(AsyncToken),
            grid_size_x: Index, grid_size_y: Index, grid_size_z: Index,
            block_size_x: Index, block_size_y: Index, block_size_z: Index,
            cluster_size_x: Optional(Index), cluster_size_y: Optional(Index), cluster_size_z: Optional(Index),
            dynamic_shared_memory_size: Optional(I32),
        ],
        results: [async_token: Optional(AsyncToken)],
        attributes: [
            module: Optional<SymbolRefAttr>,
            function: Optional<SymbolRefAttr>,
            workgroup_attributions: DefaultValued<I64Attr, 0>,
        ],
        regions: [body: Region::new(Branching, OpKind::GpuTerminator).arguments(&[Unchecked])],
        effects: [Unknown],
        traits: [Host],
        format: "custom<AsyncDependencies>($async_token, $async_dependencies) custom<LaunchSizes>($grid_size_x)
                 (`dynamic_shared_memory_size` $dynamic_shared_memory_size^)?
                 (`module` `(` $module^ `)`)? (`function` `(` $function^ `)`)?
                 custom<LaunchAttributions>($workgroup_attributions) $body attr-dict",
        verify: verify_launch,
    }

    GpuTerminator = "gpu.terminator" {
        traits: [Terminator, Host],
        format: "attr-dict",
    }

    GpuWait = "gpu.wait" {
        operands: [async_dependencies: Variadic(AsyncToken)],
        results: [async_token: Optional(AsyncToken)],
        effects: [Unknown],
        traits: [Host],
        format: "custom<AsyncDependencies>($async_token, $async_dependencies) attr-dict",
    }

    GpuAlloc = "gpu.alloc" {
        operands: [
            async_dependencies: Variadic(AsyncToken),
            dynamic_sizes: Variadic(Index, DynamicSizesOf(memref)),
            symbol_operands: Variadic(Index),
        ],
        results: [memref: AnyMemRef, async_token: Optional(AsyncToken)],
        attributes: [host_shared as "hostShared": UnitAttr],
        effects: [Allocates(memref)],
        traits: [Host],
        format: "custom<AsyncDependencies>($async_token, $async_dependencies) (`host_shared` $host_shared^)?
                 `(` $dynamic_sizes `)` (`[` $symbol_operands^ `]`)? attr-dict `:` type($memref)",
    }

    GpuDealloc = "gpu.dealloc" {
        operands: [async_dependencies: Variadic(AsyncToken), memref: AnyMemRef],
        results: [async_token: Optional(AsyncToken)],
        effects: [Frees(memref)],
        traits: [Host],
        format: "custom<AsyncDependencies>($async_token, $async_dependencies) $memref attr-dict `:` type($memref)",
    }

    GpuMemcpy = "gpu.memcpy" {
        operands: [async_dependencies: Variadic(AsyncToken), dst: AnyMemRef, src: AnyMemRef],
        results: [async_token: Optional(AsyncToken)],
        effects: [Reads(src), Writes(dst)],
        traits: [Host],
        format: "custom<AsyncDependencies>($async_token, $async_dependencies) $dst `,` $src
                 `:` type($dst) `,` type($src) attr-dict",
        verify: verify_memcpy,
    }

    GpuMemset = "gpu.memset" {
        operands: [async_dependencies: Variadic(AsyncToken), dst: AnyMemRef, value: ElementOf(dst)],
        results: [async_token: Optional(AsyncToken)],
        effects: [Writes(dst)],
        traits: [Host],
        format: "custom<AsyncDependencies>($async_token, $async_dependencies) $dst `,` $value
                 `:` type($dst) `,` type($value) attr-dict",
    }

    HostRegister = "gpu.host_register", HostUnregister = "gpu.host_unregister" {
        operands: [value: Any],
        effects: [Unknown],
        traits: [Host],
        format: "$value attr-dict `:` type($value)",
    }

    SetDefaultDevice = "gpu.set_default_device" {
        operands: [dev_index: I32],
        effects: [Unknown],
        traits: [Host],
        format: "attr-dict $dev_index",
    }
}

fn check_cluster(check: &Checker, [x, y, z]: [Option<Value>; 3]) -> Result {
    check.require(x.is_some() == y.is_some() && y.is_some() == z.is_some(), "needs all sizes of a cluster, or none")
}

fn verify_launch_func(check: &Checker, op: LaunchFunc) -> Result {
    check_cluster(check, [op.cluster_size_x(), op.cluster_size_y(), op.cluster_size_z()])
}

fn verify_launch(check: &Checker, op: Launch) -> Result {
    check_cluster(check, [op.cluster_size_x(), op.cluster_size_y(), op.cluster_size_z()])?;
    let arguments = check.ir.blocks.at(op.body().or_internal(check.reporter)?).arguments;
    let indices = if op.cluster_size_x().is_some() { 18 } else { 12 };
    let mut types = check.ir.types_of(arguments);
    check.agree(
        "block argument",
        &mut types.by_ref().take(indices),
        &mut core::iter::repeat_n(Type::INDEX, indices),
    )?;
    let has_room = (0..=i64::from(arguments.count) - indices as i64).contains(&op.workgroup_attributions());
    check.require(has_room && types.all(|ty| check.ir.memref(ty).is_some()), "needs a memref for each attribution")
}

fn verify_memcpy(check: &Checker, op: GpuMemcpy) -> Result {
    check.can_copy(op.src(), op.dst())
}
