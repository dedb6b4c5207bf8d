use std::cell::Cell;
use std::rc::Rc;

use pool_core::{FixedGuard, FixedPool, OwnedFixedGuard};

// These keep the types' private fields out of the errors.
trait IsSend {}
trait IsSync {}

#[diagnostic::do_not_recommend]
impl<T: Send> IsSend for T {}

#[diagnostic::do_not_recommend]
impl<T: Sync> IsSync for T {}

fn send<T: IsSend>() {}
fn sync<T: IsSync>() {}

type Neither = Option<Rc<u8>>;
type OnlySend = Cell<u8>;
type OnlySync = Option<std::sync::MutexGuard<'static, u8>>;

fn allowed() {
    send::<FixedPool<OnlySend, 1>>();
    sync::<FixedPool<OnlySend, 1>>();
    send::<FixedGuard<'_, OnlySend>>();
    sync::<FixedGuard<'_, u8>>();
    send::<OwnedFixedGuard<OnlySend, 1>>();
    sync::<OwnedFixedGuard<u8, 1>>();
}

fn refused() {
    send::<FixedPool<Neither, 1>>();
    //~ E0277
    sync::<FixedPool<OnlySync, 1>>();
    //~ E0277
    send::<FixedGuard<'_, OnlySync>>();
    //~ E0277
    sync::<FixedGuard<'_, OnlySend>>();
    //~ E0277
    send::<OwnedFixedGuard<OnlySync, 1>>();
    //~ E0277
    sync::<OwnedFixedGuard<OnlySend, 1>>();
    //~ E0277
}

// The first is a subtype of the second.
type General = Option<for<'a> fn(&'a u8)>;
type Specific = Option<fn(&'static u8)>;

fn shorten_the_borrow<'a>(guard: FixedGuard<'static, u8>) -> FixedGuard<'a, u8> {
    guard
}

fn widen_pool(pool: &FixedPool<General, 1>) -> &FixedPool<Specific, 1> {
    pool
    //~ E0308
}

fn widen_guard(guard: FixedGuard<'_, General>) -> FixedGuard<'_, Specific> {
    guard
    //~ E0308
}

fn widen_owned(guard: OwnedFixedGuard<General, 1>) -> OwnedFixedGuard<Specific, 1> {
    guard
    //~ E0308
}

fn outlive_the_pool() -> FixedGuard<'static, u8> {
    let pool = FixedPool::<u8, 1>::new();
    pool.try_acquire().unwrap()
    //~ E0515
}

fn main() {}
