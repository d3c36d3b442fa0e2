//! What stands in for a panic where a lookup is not expected to fail.

pub(crate) trait Fallback<T> {
    /// As `unwrap_or_default`, with code that is laid out for the value being there.
    fn or_rarely_default(self) -> T;
}

impl<T: Default> Fallback<T> for Option<T> {
    #[inline(always)]
    fn or_rarely_default(self) -> T {
        match self {
            Some(value) => value,
            None => {
                rarely();
                T::default()
            }
        }
    }
}

#[cold]
#[inline]
fn rarely() {}
