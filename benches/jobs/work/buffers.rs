//! Buffers that are written in full. An arena does not fit: there is no moment when none is in use.

use std::borrow::BorrowMut;
use std::collections::VecDeque;

use pool_core::BufferPool;
use support::workloads::MIXED_SIZES;

use super::meter::{produce, timed, touched};
use super::{Inputs, Job, Kind, Turn, on_glibc, on_mimalloc};

const BUFFERS: usize = 30_000;
const IN_FLIGHT: usize = 256;

pub const JOB: Job = Job {
    name: "buffers",
    units: BUFFERS,
    ways: &[
        on_mimalloc("no pool", unpooled),
        on_glibc("no pool, glibc", unpooled),
        on_mimalloc("pooled", pooled),
        on_glibc("pooled, glibc", pooled),
        on_mimalloc("reused by hand", by_hand::<Vec<u8>>),
        // A guard is one pointer, so a pool keeps each vector in a block of its own.
        on_mimalloc("floor", by_hand::<Box<Vec<u8>>>),
    ],
};

/// `exchange` is given the oldest buffer once the queue is full, and the size of the next.
fn serve<B: BorrowMut<Vec<u8>> + 'static>(
    mut inputs: Inputs,
    mut exchange: impl FnMut(Option<B>, usize) -> B + 'static,
) -> Turn {
    let (mut in_flight, mut sizes) = (VecDeque::with_capacity(IN_FLIGHT), touched(BUFFERS, 1));
    let mut write = move |&size: &usize| {
        let oldest = (in_flight.len() == IN_FLIGHT)
            .then(|| in_flight.pop_front())
            .flatten();
        let mut buffer = exchange(oldest, size);
        buffer.borrow_mut().resize(size, size as u8);
        produce(buffer.borrow());
        in_flight.push_back(buffer);
    };
    Box::new(move || {
        sizes.clear();
        sizes.resize_with(BUFFERS, || match inputs.kind {
            Kind::Even => inputs.length(1 << 10, 4 << 10),
            Kind::Uneven => MIXED_SIZES[0].2(&mut inputs.random, 0),
        });
        timed(|| sizes.iter().for_each(&mut write))
    })
}

fn dropping<B: BorrowMut<Vec<u8>> + 'static>(
    inputs: Inputs,
    acquire: impl Fn(usize) -> B + 'static,
) -> Turn {
    serve(inputs, move |oldest, size| {
        drop(oldest);
        acquire(size)
    })
}

fn unpooled(inputs: Inputs) -> Turn {
    dropping(inputs, Vec::with_capacity)
}

fn pooled(inputs: Inputs) -> Turn {
    let buffers = BufferPool::new();
    dropping(inputs, move |size| buffers.acquire(size))
}

/// A stack for each power of two.
fn by_hand<B: BorrowMut<Vec<u8>> + From<Vec<u8>> + 'static>(inputs: Inputs) -> Turn {
    let mut stacks = [const { Vec::new() }; usize::BITS as usize];
    serve(inputs, move |oldest: Option<B>, size| {
        if let Some(mut buffer) = oldest {
            buffer.borrow_mut().clear();
            stacks[buffer.borrow().capacity().ilog2() as usize].push(buffer);
        }
        let capacity = size.next_power_of_two();
        stacks[capacity.ilog2() as usize]
            .pop()
            .unwrap_or_else(|| Vec::with_capacity(capacity).into())
    })
}
