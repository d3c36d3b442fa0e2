//! Typed 32-bit references into pools.

/// An index that knows which table it belongs to.
pub(crate) trait Handle: Copy {
    fn new(index: u32) -> Self;
    fn index(self) -> u32;
}

/// Declares a [`Handle`] type. Its default value, `NONE`, refers to nothing.
macro_rules! handle {
    ($(#[$doc:meta])* $name:ident) => {
        $(#[$doc])*
        #[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
        #[cfg_attr(test, derive(Debug))]
        pub(crate) struct $name(pub u32);

        impl $name {
            pub const NONE: Self = Self(u32::MAX);
        }

        impl Default for $name {
            fn default() -> Self {
                Self::NONE
            }
        }

        impl $crate::base::Handle for $name {
            fn new(index: u32) -> Self {
                Self(index)
            }

            fn index(self) -> u32 {
                self.0
            }
        }
    };
}
pub(crate) use handle;
