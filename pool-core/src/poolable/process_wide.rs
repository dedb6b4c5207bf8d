//! Building and finding the one pool of each type.

use std::any::{TypeId, type_name};
use std::cell::RefCell;
use std::mem::ManuallyDrop;

use super::listing::Listing;
use crate::engine::TypeMap;
use crate::{Pool, PoolBuilder, Poolable};

static POOLS: TypeMap = TypeMap::new();

/// The type's pool, if it has been built.
#[inline]
pub(crate) fn built<T: Send + 'static>() -> Option<&'static Pool<T>> {
    POOLS.get()
}

#[inline]
pub(super) fn get<T: Poolable>() -> &'static Pool<T> {
    built().unwrap_or_else(build)
}

/// `configure` is user code, so it runs under no lock, and racing threads may each get here.
#[cold]
#[inline(never)]
fn build<T: Poolable>() -> &'static Pool<T> {
    publish(configured_builder(Purpose::ProcessWide).build())
}

/// Returns the first pool that was published for the type.
pub(super) fn publish<T: Poolable>(pool: Pool<T>) -> &'static Pool<T> {
    Listing::of::<T>().add();
    POOLS.insert(pool)
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Purpose {
    ProcessWide,
    Own,
}

thread_local! {
    /// The calls of `configure` that are under way. With no destructor it works in other thread-locals' destructors; it
    /// is freed whenever it is empty.
    static CONFIGURING: ManuallyDrop<RefCell<Vec<(TypeId, Purpose)>>> =
        const { ManuallyDrop::new(RefCell::new(Vec::new())) };
}

pub(super) fn configured_builder<T: Poolable>(purpose: Purpose) -> PoolBuilder<T> {
    let _configuring = Configuring::begin(TypeId::of::<T>(), type_name::<T>(), purpose);
    T::configure(PoolBuilder::new(T::fresh))
}

/// Turns what would be endless recursion into a panic.
struct Configuring;

impl Configuring {
    fn begin(type_id: TypeId, name: &str, purpose: Purpose) -> Self {
        let call = (type_id, purpose);
        assert!(
            !CONFIGURING.with(|calls| calls.borrow().contains(&call)),
            "`configure` of `{name}` asked for the pool that it is configuring; use the pool in a hook instead"
        );
        CONFIGURING.with(|calls| calls.borrow_mut().push(call));
        Self
    }
}

impl Drop for Configuring {
    fn drop(&mut self) {
        CONFIGURING.with(|calls| {
            let mut calls = calls.borrow_mut();
            calls.pop();
            calls.shrink_to_fit();
        });
    }
}
