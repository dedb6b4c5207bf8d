//! A pool that is not built yet.

use std::borrow::Cow;
use std::sync::{Arc, OnceLock, Weak};

use super::core::Core;
use super::handle::Handle;
use super::hooks::{self, Hooks, OptionalHooks, Reset, Unmeasured};
use super::release::release_slowly;
use crate::engine::cache::stock::Stock;
use crate::engine::central::membership::KeyTerms;
use crate::engine::central::population::Population;
use crate::engine::central::state::Central;
use crate::engine::local::nesting::Disposal;
use crate::engine::node::header::{Node, PoolId};
use crate::engine::policy::options::Options;
use crate::engine::sys::sync::{AtomicUsize, Mutex};

pub struct Blueprint<T> {
    hooks: Hooks<T>,
    /// The warm path of a release, compiled for the type of the reset in `hooks`.
    release: unsafe fn(Node),
    has_measuring_reset: bool,
    /// False if the factory is the type's own `Fresh::fresh`.
    pub has_users_factory: bool,
    /// Counts the objects of all pools in the group that this one is for.
    pub group: Option<Arc<Population>>,
    /// For the pool of one key.
    pub key: Option<KeyTerms>,
}

impl<T: 'static> Blueprint<T> {
    pub fn new<R: Reset<T>>(
        create: Box<dyn Fn() -> T + Send + Sync>,
        reset: R,
        can_measure: bool,
    ) -> Self {
        let hooks = Hooks {
            optional: OptionalHooks::default(),
            create,
            reset: Box::new(reset),
        };
        Self {
            hooks,
            release: hooks::release::<T, R>,
            has_measuring_reset: can_measure,
            has_users_factory: true,
            group: None,
            key: None,
        }
    }

    pub fn unmeasured(
        create: impl Fn() -> T + Send + Sync + 'static,
        reset: impl Fn(&mut T) + Send + Sync + 'static,
    ) -> Self {
        Self::new(Box::new(create), Unmeasured(reset), false)
    }

    /// Nothing can replace the reset, which `release` was compiled for.
    pub fn hooks(&mut self) -> &mut OptionalHooks<T> {
        &mut self.hooks.optional
    }

    pub fn can_measure(&self) -> bool {
        self.has_measuring_reset || self.hooks.optional.measure.is_some()
    }

    pub fn build(self, name: Cow<'static, str>, limits: Options) -> Handle<T> {
        let optional = &self.hooks.optional;
        let has_release_hooks = !optional.on_release.is_empty()
            || !optional.keep_if.is_empty()
            || optional.measure.is_some();
        let has_acquire_hooks = !optional.validate.is_empty() || !optional.on_acquire.is_empty();
        let with_hooks: unsafe fn(Node) = |node| release_slowly(node, Disposal::Recycle);
        let core = Arc::new_cyclic(|this: &Weak<Core>| {
            // SAFETY: the stock goes into the pool at this address.
            let stock = unsafe { Stock::new(PoolId(this.as_ptr().addr())) };
            Core {
                release: if has_release_hooks {
                    with_hooks
                } else {
                    self.release
                },
                has_acquire_hooks,
                has_users_factory: self.has_users_factory,
                can_measure: self.can_measure(),
                favourite: self.hooks.reset.favourite(),
                code: Box::new(self.hooks),
                name,
                handles: AtomicUsize::new(1),
                on_close: OnceLock::new(),
                group: self.group,
                this: this.clone(),
                exit_hook: this.clone(),
                keep_alive: Mutex::new(None),
                #[cfg(feature = "track")]
                sites: crate::engine::node::site::Sites::new(),
                central: Central::new(stock, size_of::<T>(), limits, self.key),
            }
        });
        *core.keep_alive.lock() = Some(Arc::clone(&core));
        // SAFETY: the pool's code is a `Hooks<T>`, and it has counted this handle.
        unsafe { Handle::from_core(core) }
    }
}
