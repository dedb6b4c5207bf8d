//! `Buf` and `BufMut`, which a guard has whenever its object does.

use std::io::IoSlice;

use bytes::buf::UninitSlice;
use bytes::{Buf, BufMut, Bytes};

use super::each::each_exclusive_guard;

macro_rules! forward {
    ([$($parameters:tt)*] $guard:ty) => {
        impl<$($parameters)*> Buf for $guard where T: Buf {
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
        unsafe impl<$($parameters)*> BufMut for $guard where T: BufMut {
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

each_exclusive_guard!(forward);
