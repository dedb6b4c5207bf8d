//! A pool that is not built yet.

use std::borrow::Cow;
use std::sync::{Arc, OnceLock, Weak};

use super::at_acquire::Pair;
use super::core::Core;
use super::handle::Handle;
use super::hooks::{AtAcquire, Hooks, OnRelease, Reset, Unmeasured};
use super::object::{Object, Routine};
use super::{release, routines};
use crate::engine::central::state::Central;
use crate::engine::local::table::Directory;
use crate::engine::policy::options::Options;
use crate::engine::sys::sync::AtomicUsize;

type Choose<T> = fn(&Hooks<T>) -> Routine<T>;

pub struct Blueprint<T> {
    hooks: Hooks<T>,
    /// These remember the closures' types.
    reset_routine: Choose<T>,
    on_release_routine: Option<Choose<T>>,
    can_measure: bool,
    has_users_factory: bool,
}

impl<T: 'static> Blueprint<T> {
    pub fn unmeasured(
        create: impl Fn() -> T + Send + Sync + 'static,
        reset: impl Fn(&mut T) + Send + Sync + 'static,
    ) -> Self {
        Self::new(Box::new(create), Unmeasured(reset), false)
    }

    pub fn new<R: Reset<T>>(
        create: Box<dyn Fn() -> T + Send + Sync>,
        reset: R,
        can_measure: bool,
    ) -> Self {
        let hooks = Hooks {
            at_acquire: None,
            reset: Box::new(reset),
            on_release: None,
            keep_if: None,
            measure: None,
            create,
            on_destroy: Box::new([]),
        };
        Self {
            hooks,
            reset_routine: routines::for_reset::<T, R>,
            on_release_routine: None,
            can_measure,
            has_users_factory: true,
        }
    }

    /// Says that the factory is the type's own `Fresh::fresh`.
    pub fn creating_fresh(mut self) -> Self {
        self.has_users_factory = false;
        self
    }

    pub fn on_acquire(&mut self, hook: impl Fn(&mut T) + Send + Sync + 'static) {
        self.add_at_acquire(|_| true, hook);
    }

    pub fn validate(&mut self, test: impl Fn(&T) -> bool + Send + Sync + 'static) {
        self.add_at_acquire(test, |_| ());
    }

    fn add_at_acquire(
        &mut self,
        test: impl Fn(&T) -> bool + Send + Sync + 'static,
        hook: impl Fn(&mut T) + Send + Sync + 'static,
    ) {
        self.hooks.at_acquire = Some(match self.hooks.at_acquire.take().map(Arc::from) {
            None => Box::new(Pair(test, hook)),
            Some(earlier) => {
                let tests: Arc<dyn AtAcquire<T>> = Arc::clone(&earlier);
                Box::new(Pair(
                    move |value: &T| tests.is_valid(value) && test(value),
                    in_order(move |value| earlier.on_acquire(value), hook),
                ))
            }
        });
    }

    pub fn on_release(&mut self, hook: impl Fn(&mut T) + Send + Sync + 'static) {
        match self.hooks.on_release.take() {
            None => self.set_on_release(hook),
            Some(earlier) => self.set_on_release(in_order(earlier, hook)),
        }
    }

    fn set_on_release<H: OnRelease<T>>(&mut self, hook: H) {
        self.hooks.on_release = Some(Box::new(hook));
        self.on_release_routine = Some(routines::for_on_release::<T, H>);
    }

    pub fn keep_if(&mut self, test: impl Fn(&T) -> bool + Send + Sync + 'static) {
        self.hooks.keep_if = Some(match self.hooks.keep_if.take() {
            None => Box::new(test),
            Some(earlier) => Box::new(move |value| earlier(value) && test(value)),
        });
    }

    pub fn on_destroy(&mut self, hook: impl Fn(&mut T) + Send + Sync + 'static) {
        let mut all = std::mem::take(&mut self.hooks.on_destroy).into_vec();
        all.push(Box::new(hook));
        self.hooks.on_destroy = all.into();
    }

    pub fn measure(&mut self, heap_bytes: impl Fn(&T) -> usize + Send + Sync + 'static) {
        self.hooks.measure = Some(Box::new(heap_bytes));
        self.can_measure = true;
    }

    pub fn can_measure(&self) -> bool {
        self.can_measure
    }

    pub fn build(self, name: Cow<'static, str>, limits: Options) -> Handle<T> {
        let first_routine = self.on_release_routine.unwrap_or(self.reset_routine);
        // SAFETY: the vtables go into one pool with the hooks that they are chosen for, and a `Core` is never changed.
        let vtable =
            |choose: Choose<T>| unsafe { Object::vtable(choose(&self.hooks), release::dispose) };
        let (vtable, after_on_release) = (vtable(first_routine), vtable(self.reset_routine));
        let core = Arc::new_cyclic(|this: &Weak<Core<T>>| Core {
            vtable,
            after_on_release,
            directory: Directory::new(this.clone()),
            hooks: self.hooks,
            name,
            can_measure: self.can_measure,
            has_users_factory: self.has_users_factory,
            on_close: OnceLock::new(),
            handles: AtomicUsize::new(1),
            central: Central::new(limits),
            #[cfg(feature = "track")]
            sites: crate::engine::node::site::Sites::new(),
        });
        Handle { core }
    }
}

fn in_order<T>(first: impl Fn(&mut T), second: impl Fn(&mut T)) -> impl Fn(&mut T) {
    move |value| {
        first(value);
        second(value);
    }
}
