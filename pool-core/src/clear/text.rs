//! Strings and paths.

use alloc::string::String;

use super::container::{resizable, starts_clear_if, trims};
use super::{Clear, Fresh};

macro_rules! text {
    ($type:ty, |$text:ident| $len:expr) => {
        impl Clear for $type {
            #[inline]
            fn clear(&mut self) {
                Self::clear(self);
            }

            #[inline]
            fn heap_bytes(&self) -> usize {
                self.capacity()
            }

            starts_clear_if!(|$text| $len == 0);

            trims!(|$text| $len, |text, keep| Self::shrink_to(
                text,
                keep.bytes()
            ));

            #[inline]
            fn __try_copy(&mut self, model: &Self) -> bool {
                self.clone_from(model);
                true
            }
        }

        impl Fresh for $type {
            #[inline]
            fn fresh() -> Self {
                Self::new()
            }
        }
    };
}

text!(String, |text| text.len());
resizable!([] String, reserve_exact);

#[cfg(feature = "std")]
mod os {
    use std::ffi::OsString;
    use std::path::PathBuf;

    use super::{Clear, Fresh, resizable, starts_clear_if, trims};
    use crate::clear::Capacity;

    text!(OsString, |text| text.len());
    text!(PathBuf, |path| path.as_os_str().len());
    resizable!([] OsString, reserve_exact);

    impl Capacity for PathBuf {
        #[inline]
        fn grow_to(&mut self, capacity: usize) {
            self.as_mut_os_string().grow_to(capacity);
        }

        #[inline]
        fn shrink_to(&mut self, capacity: usize) {
            Self::shrink_to(self, capacity);
        }

        #[inline]
        fn __knows_its_room(&mut self) -> bool {
            true
        }
    }
}
