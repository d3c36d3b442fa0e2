//! Structs that hold a layer's working memory.

/// Declares a struct of pools that are all made from one heap, cleared together and checked together.
macro_rules! pools {
    ($(#[$doc:meta])* $outer:vis struct $name:ident { $($(#[$field_doc:meta])* $visibility:vis $field:ident: $ty:ty,)* }) => {
        $(#[$doc])*
        $outer struct $name { $($(#[$field_doc])* $visibility $field: $ty,)* }

        impl $name {
            pub fn new(heap: $crate::base::Heap) -> Self {
                Self { $($field: <$ty>::new(heap),)* }
            }

            /// Empties the pools and keeps their memory.
            #[allow(dead_code, reason = "some pools are filled only once")]
            pub fn clear(&mut self) {
                $(self.$field.clear();)*
            }

            /// Whether any of the pools was asked for an item that it does not have.
            pub fn is_broken(&self) -> bool {
                $(self.$field.is_broken())|*
            }
        }
    };
}
pub(crate) use pools;
