//! Whatever forgets an object's type could carry it to another thread, so it needs `Send`.

use std::rc::Rc;

use pool_core::{AnyPooled, Pool, Pooled, registry};

fn mapped(guard: Pooled<(Rc<u8>, u8)>) {
    let _ = Pooled::map(guard, |pair| &mut pair.1);
    //~ E0277
}

fn any(guard: Pooled<Rc<u8>>) {
    let _ = AnyPooled::from(guard);
    //~ E0277
}

fn listed(pool: Pool<Rc<u8>>) {
    registry::add(&pool);
    //~ E0277
}

fn hook_not_sync(count: std::cell::Cell<u8>) {
    let _ = Pool::<String>::builder().on_release(move |_| count.set(1));
    //~ E0277
}

fn hook_not_send(guard: std::sync::MutexGuard<'static, u8>) {
    let _ = Pool::<String>::builder().keep_if(move |_| *guard > 0);
    //~ E0277
}

fn main() {}
