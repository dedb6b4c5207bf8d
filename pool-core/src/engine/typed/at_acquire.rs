//! The end of an acquire that has hooks. It is compiled for the type of the last one's closure, and so inlines that.

use super::handle::Handle;
use super::hooks::AtAcquire;
use super::lease::Lease;
use super::object::Object;
use crate::engine::node::header::{Node, OwnsNode};

/// A `validate` and an `on_acquire`.
pub struct Pair<V, H>(pub V, pub H);

// SAFETY: `finish_acquire` returns the node of a `Lease<T>`.
unsafe impl<T: 'static, V, H> AtAcquire<T> for Pair<V, H>
where
    V: Fn(&T) -> bool + Send + Sync,
    H: Fn(&mut T) + Send + Sync,
{
    fn is_valid(&self, value: &T) -> bool {
        self.0(value)
    }

    fn on_acquire(&self, value: &mut T) {
        self.1(value);
    }

    unsafe fn finish_acquire(&self, node: Node) -> Node {
        // SAFETY: the caller vouches for the node.
        let object = unsafe { Object::<T>::from_node(node) };
        // In a lease, a panic destroys it.
        let mut lease = Lease::new(object);
        if !self.run(lease.get_mut()) {
            lease = replace_invalid(lease.into_object());
        }
        lease.into_object().into_node()
    }
}

#[cold]
#[inline(never)]
fn replace_invalid<T: 'static>(invalid: Object<T>) -> Lease<T> {
    let handle = Handle::of(invalid.core()).expect("an acquire has a handle");
    handle.core.reject(invalid, || None::<()>);
    handle.acquire_slow()
}
