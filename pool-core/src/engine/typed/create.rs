//! Making new objects.

use std::convert::Infallible;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};

use super::handle::Handle;
use super::object::Object;
use crate::engine::central::population::Verdict;
use crate::engine::central::state::Central;
use crate::engine::node::header::OwnsNode;
use crate::engine::sys::unwind::Panics;

impl<T: 'static> Handle<T> {
    /// Creates up to `count` idle objects, and returns how many.
    pub fn add(&self, count: usize) -> usize {
        let (core, size) = (&*self.core, size_of::<T>());
        Panics::finish(|panics| core.prepare_cache(panics));
        let reserve = || core.as_caller(|caller| core.central.reserve_for_stock(caller, size));
        let add_one = || {
            let Ok((object, heap_bytes)) =
                self.create(|| self.run_factory(), core.has_users_factory);
            let verdict = Verdict::Keep { size, heap_bytes };
            Panics::finish(|panics| core.offer(object.into_node(), verdict, true, panics))
        };
        (0..count).take_while(|_| reserve() && add_one()).count()
    }

    pub(super) fn run_factory(&self) -> Result<Object<T>, Infallible> {
        Ok(Object::new(&self.core, &self.core.hooks.create))
    }

    /// Makes, resets and measures an object for a reserved slot. An error or a panic ends the reservation.
    pub(super) fn create<E>(
        &self,
        make: impl FnOnce() -> Result<Object<T>, E>,
        is_from_user: bool,
    ) -> Result<(Object<T>, usize), E> {
        let reservation = Reservation(&self.core.central);
        let mut object = make()?;
        std::mem::forget(reservation);

        let hooks = &self.core.hooks;
        let prepare = AssertUnwindSafe(|| {
            hooks.reset.reset_new(object.parts().1, is_from_user);
            hooks.heap_bytes(&*hooks.reset, object.parts().1)
        });
        match catch_unwind(prepare) {
            Ok(heap_bytes) => Ok((object, heap_bytes)),
            Err(payload) => {
                let mut later = Panics::default();
                self.core
                    .offer(object.into_node(), Verdict::Discarded, true, &mut later);
                later.dismiss();
                resume_unwind(payload)
            }
        }
    }
}

struct Reservation<'a>(&'a Central);

impl Drop for Reservation<'_> {
    fn drop(&mut self) {
        let mut later = Panics::default();
        self.0.cancel_creation(&mut later);
        later.dismiss();
    }
}
