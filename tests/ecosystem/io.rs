use std::io::{self, BufRead, Cursor, IoSlice, IoSliceMut, Seek, SeekFrom, Write};

use pool_core::{Pool, PoolBuilder, Pooled};

type File = Cursor<Vec<u8>>;

fn files() -> Pool<File> {
    PoolBuilder::with_reset(File::default, |file| {
        file.get_mut().clear();
        file.set_position(0);
    })
    .build()
}

/// Takes the guard by value, so that its own impls are used and not those behind `Deref`.
fn exercise(mut file: impl BufRead + Write + Seek) -> io::Result<()> {
    assert_eq!(file.write(b"one\n")?, 4);
    // The provided vectored methods would stop after the first slice.
    assert_eq!(
        file.write_vectored(&[IoSlice::new(b"tw"), IoSlice::new(b"o\n")])?,
        4
    );
    file.write_all(b"three,four,")?;
    write!(file, "{}", 56789)?;
    file.flush()?;
    assert_eq!(file.stream_position()?, 24);

    file.rewind()?;
    let mut line = String::new();
    file.read_line(&mut line)?;
    assert_eq!(line, "one\n");
    let (mut left, mut right) = ([0; 2], [0; 2]);
    assert_eq!(
        file.read_vectored(&mut [IoSliceMut::new(&mut left), IoSliceMut::new(&mut right)])?,
        4
    );
    assert_eq!((&left, &right), (b"tw", b"o\n"));
    assert_eq!(file.skip_until(b',')?, 6);
    let mut bytes = Vec::new();
    file.read_until(b',', &mut bytes)?;
    assert_eq!(file.fill_buf()?, b"56789");
    file.consume(1);
    assert_eq!((file.read(&mut left)?, &left), (2, b"67"));
    file.read_to_end(&mut bytes)?;
    assert_eq!(bytes, b"four,89");

    assert_eq!(file.seek(SeekFrom::End(-1))?, 23);
    file.seek_relative(-1)?;
    file.read_to_string(&mut line)?;
    assert_eq!(line, "one\n89");
    assert_eq!(
        file.read_exact(&mut left).unwrap_err().kind(),
        io::ErrorKind::UnexpectedEof
    );
    Ok(())
}

#[test]
fn a_guard_reads_writes_and_seeks_as_a_box_does() -> io::Result<()> {
    exercise(Box::new(File::default()))?;
    let pool = files();
    exercise(pool.acquire())?;
    exercise(pool.acquire())?;
    assert_eq!(pool.stats().created, 1);
    Ok(())
}

#[test]
fn a_mapped_guard_does_so_through_a_trait_object() -> io::Result<()> {
    trait Stream: BufRead + Write + Seek {}
    impl Stream for File {}

    exercise(Pooled::map(files().acquire(), |file| {
        file as &mut dyn Stream
    }))
}

#[test]
#[cfg(feature = "containers")]
fn guards_of_bytes_are_buffers() {
    use bytes::{Buf, BufMut, BytesMut};
    use pool_core::Poolable;

    fn copy(mut from: impl Buf, mut to: impl BufMut) {
        to.put_u16(from.get_u16() + 1);
        to.put(from);
    }
    let (mut source, mut sink) = (BytesMut::acquire(), Vec::<u8>::acquire());
    copy(&[0, 1, 7][..], &mut source);
    copy(source, &mut sink);
    assert_eq!(*sink, [0, 3, 7]);

    let mut cursor = std::io::Cursor::<Vec<u8>>::acquire();
    cursor.get_mut().extend([0, 9]);
    copy(cursor, &mut sink);
    assert_eq!(sink[3..], [0, 10]);
}
