//! `Buf` and `BufMut`, which a guard has whenever its object does.

use std::io::IoSlice;

use bytes::buf::UninitSlice;
use bytes::{Buf, BufMut, Bytes};

use super::mapped::MappedPooled;
use super::pooled::Pooled;

/// `$($unsized)*` relaxes `Sized` where the guard does.
macro_rules! forward {
    ($guard:ident $(, $($unsized:tt)*)?) => {
        impl<T: Buf $(+ $($unsized)*)?> Buf for $guard<T> {
            #[inline]
            fn remaining(&self) -> usize {
                (**self).remaining()
            }

            #[inline]
            fn chunk(&self) -> &[u8] {
                (**self).chunk()
            }

            #[inline]
            fn chunks_vectored<'a>(&'a self, chunks: &mut [IoSlice<'a>]) -> usize {
                (**self).chunks_vectored(chunks)
            }

            #[inline]
            fn advance(&mut self, count: usize) {
                (**self).advance(count);
            }

            #[inline]
            fn copy_to_bytes(&mut self, count: usize) -> Bytes {
                (**self).copy_to_bytes(count)
            }
        }

        // SAFETY: every method goes to the one buffer that the guard owns, whose impl keeps the contract.
        unsafe impl<T: BufMut $(+ $($unsized)*)?> BufMut for $guard<T> {
            #[inline]
            fn remaining_mut(&self) -> usize {
                (**self).remaining_mut()
            }

            #[inline]
            fn chunk_mut(&mut self) -> &mut UninitSlice {
                (**self).chunk_mut()
            }

            #[inline]
            unsafe fn advance_mut(&mut self, count: usize) {
                // SAFETY: the caller has written that many bytes of the chunk, which is the buffer's.
                unsafe { (**self).advance_mut(count) }
            }

            #[inline]
            fn put_slice(&mut self, source: &[u8]) {
                (**self).put_slice(source);
            }

            #[inline]
            fn put_bytes(&mut self, byte: u8, count: usize) {
                (**self).put_bytes(byte, count);
            }
        }
    };
}

forward!(Pooled);
forward!(MappedPooled, ?Sized);
