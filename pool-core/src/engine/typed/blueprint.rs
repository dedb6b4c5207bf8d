//! A pool that is not built yet.

use std::borrow::Cow;
use std::sync::{Arc, OnceLock, Weak};

use super::core::Core;
use super::handle::Handle;
use super::hooks::{OptionalHooks, Reset};
use super::routines::{Compiled, compile};
use crate::engine::cache::stock::Stock;
use crate::engine::central::membership::Memberships;
use crate::engine::central::population::Population;
use crate::engine::central::state::Central;
use crate::engine::policy::options::Options;
use crate::engine::sys::sync::{AtomicUsize, Mutex};

pub struct Blueprint<T> {
    compile: Box<dyn FnOnce(OptionalHooks<T>) -> Compiled + Send + Sync>,
    pub hooks: OptionalHooks<T>,
    is_plain: bool,
    /// Counts the objects of all pools in the group that this one is for.
    pub group: Option<Arc<Population>>,
    pub memberships: Memberships,
}

impl<T: 'static> Blueprint<T> {
    pub fn new(create: impl Fn() -> T + Send + Sync + 'static, reset: impl Reset<T>) -> Self {
        Self {
            compile: Box::new(|optional| compile(create, reset, optional)),
            hooks: OptionalHooks {
                validate: Vec::new(),
                on_acquire: Vec::new(),
                on_release: Vec::new(),
                keep_if: Vec::new(),
                on_destroy: Vec::new(),
                measure: None,
            },
            is_plain: false,
            group: None,
            memberships: Memberships::default(),
        }
    }

    /// Says that the pool can make its objects again, and that dropping one only frees memory. A hook overrules that.
    pub fn plain(&mut self)
    where
        T: Send,
    {
        self.is_plain = true;
    }

    pub fn build(self, name: Cow<'static, str>, mut limits: Options) -> Handle<T> {
        let hooks = self.hooks;
        let has_acquire_hooks = hooks.validate.len() + hooks.on_acquire.len() > 0;
        let has_release_hooks = hooks.affect_release();
        let has_hooks = has_acquire_hooks || has_release_hooks || !hooks.on_destroy.is_empty();
        limits.is_plain = self.is_plain && !has_hooks;
        let (code, release, destroy, favourite) = (self.compile)(hooks);
        let core = Arc::new_cyclic(|this: &Weak<Core>| {
            // SAFETY: the stock goes into this pool.
            let stock = unsafe { Stock::new(this.clone()) };
            Core {
                release,
                destroy,
                has_acquire_hooks,
                has_release_hooks,
                favourite,
                code,
                name,
                handles: AtomicUsize::new(1),
                on_close: OnceLock::new(),
                is_plain: limits.is_plain,
                initial_heap: 0.into(),
                this: this.clone(),
                keep_alive: Mutex::new(None),
                #[cfg(feature = "track")]
                sites: Default::default(),
                central: Central::new(stock, size_of::<T>(), limits, self.memberships, self.group),
            }
        });
        *core.keep_alive.lock() = Some(Arc::clone(&core));
        // SAFETY: the pool's code was compiled for `T`, and the pool has counted this handle.
        unsafe { Handle::from_core(core) }
    }
}
