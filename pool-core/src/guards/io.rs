//! The traits of `std::io`, which a guard has whenever its object does.

use std::{fmt, io};

use super::each::each_exclusive_guard;

macro_rules! forward_methods {
    ($($method:ident($($argument:ident: $type:ty),*) -> $output:ty;)*) => {$(
        #[inline]
        fn $method(&mut self, $($argument: $type),*) -> $output {
            T::$method(self, $($argument),*)
        }
    )*};
}

macro_rules! forward {
    ([$($parameters:tt)*] $guard:ty) => {
        impl<$($parameters)*> io::Read for $guard where T: io::Read {
            forward_methods! {
                read(buffer: &mut [u8]) -> io::Result<usize>;
                read_vectored(buffers: &mut [io::IoSliceMut<'_>]) -> io::Result<usize>;
                read_to_end(buffer: &mut Vec<u8>) -> io::Result<usize>;
                read_to_string(buffer: &mut String) -> io::Result<usize>;
                read_exact(buffer: &mut [u8]) -> io::Result<()>;
            }
        }

        impl<$($parameters)*> io::BufRead for $guard where T: io::BufRead {
            forward_methods! {
                fill_buf() -> io::Result<&[u8]>;
                consume(count: usize) -> ();
                read_until(delimiter: u8, buffer: &mut Vec<u8>) -> io::Result<usize>;
                skip_until(delimiter: u8) -> io::Result<usize>;
                read_line(buffer: &mut String) -> io::Result<usize>;
            }
        }

        impl<$($parameters)*> io::Write for $guard where T: io::Write {
            forward_methods! {
                write(buffer: &[u8]) -> io::Result<usize>;
                write_vectored(buffers: &[io::IoSlice<'_>]) -> io::Result<usize>;
                write_all(buffer: &[u8]) -> io::Result<()>;
                write_fmt(arguments: fmt::Arguments<'_>) -> io::Result<()>;
                flush() -> io::Result<()>;
            }
        }

        impl<$($parameters)*> io::Seek for $guard where T: io::Seek {
            forward_methods! {
                seek(to: io::SeekFrom) -> io::Result<u64>;
                rewind() -> io::Result<()>;
                stream_position() -> io::Result<u64>;
                seek_relative(offset: i64) -> io::Result<()>;
            }
        }
    };
}

each_exclusive_guard!(forward);
