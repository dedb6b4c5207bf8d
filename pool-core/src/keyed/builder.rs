use std::borrow::Cow;
use std::fmt;
use std::marker::PhantomData;
use std::sync::Arc;
use std::time::Duration;

use super::KeyedPool;
use super::keys::{Keys, MakeBlueprint};
use super::member::Touching;
use crate::clear::Clear;
use crate::engine::policy::options::Options;
use crate::engine::typed::blueprint::Blueprint;
use crate::engine::typed::hooks::Reset;
use crate::group::Group;
use crate::pool::clearing::Clearing;
use crate::pool::misuse::{check_new, or_panic};

/// The options of a [`KeyedPool`]. Its limits hold over all keys together.
#[must_use = "call `build` to get the pool"]
pub struct KeyedPoolBuilder<K, T> {
    name: Cow<'static, str>,
    limits: Options,
    make_blueprint: MakeBlueprint<T>,
    keys: PhantomData<fn() -> K>,
}

impl<K: Send + Sync + 'static, T: Send + 'static> KeyedPool<K, T> {
    /// A builder for objects that are reset by [`Clear::clear`], new ones too.
    pub fn builder() -> KeyedPoolBuilder<K, T>
    where
        T: Clear,
    {
        KeyedPoolBuilder::new(|| Clearing::new(true), true)
    }

    /// A builder for objects of any type, which are reset by `reset`, new ones too.
    pub fn with_reset(reset: impl Fn(&mut T) + Send + Sync + 'static) -> KeyedPoolBuilder<K, T> {
        let reset = Arc::new(reset);
        let for_key = move || {
            let reset = Arc::clone(&reset);
            move |value: &mut T| reset(value)
        };
        KeyedPoolBuilder::new(for_key, false)
    }
}

impl<K: Send + Sync + 'static, T: Send + 'static> KeyedPoolBuilder<K, T> {
    fn new<R: Reset<T>>(
        reset_for_key: impl Fn() -> R + Send + Sync + 'static,
        can_measure: bool,
    ) -> Self {
        let make_blueprint = move |last_use| {
            let no_factory = || unreachable!("every acquire by key brings a factory");
            Blueprint::new(no_factory, Touching(reset_for_key(), last_use))
        };
        Self {
            name: Cow::Borrowed(std::any::type_name::<KeyedPool<K, T>>()),
            limits: Options {
                cannot_measure: !can_measure,
                ..Options::default()
            },
            make_blueprint: Box::new(make_blueprint),
            keys: PhantomData,
        }
    }

    /// Has `give` add a closure, which all keys share, to the pool of each.
    fn sharing<F: Send + Sync + 'static>(
        mut self,
        closure: F,
        give: fn(&mut Blueprint<T>, Arc<F>),
    ) -> Self {
        let (earlier, closure) = (self.make_blueprint, Arc::new(closure));
        self.make_blueprint = Box::new(move |last_use| {
            let mut blueprint = earlier(last_use);
            give(&mut blueprint, Arc::clone(&closure));
            blueprint
        });
        self
    }

    /// The name in reports and look-ups. The default is the full name of the pool's type.
    pub fn name(mut self, name: impl Into<Cow<'static, str>>) -> Self {
        self.name = name.into();
        self
    }

    /// How many bytes an object holds beyond its own size, on the heap or on a device. See
    /// [`PoolBuilder::measure`](crate::PoolBuilder::measure).
    pub fn measure(mut self, bytes: impl Fn(&T) -> usize + Send + Sync + 'static) -> Self {
        self.limits.cannot_measure = false;
        self.sharing(bytes, |blueprint, bytes| {
            blueprint.hooks.measure = Some(Box::new(move |value| bytes(value)));
        })
    }

    /// Runs before the pool drops an object. See [`PoolBuilder::on_destroy`](crate::PoolBuilder::on_destroy).
    pub fn on_destroy(self, hook: impl Fn(&mut T) + Send + Sync + 'static) -> Self {
        self.sharing(hook, |blueprint, hook| {
            blueprint
                .hooks
                .on_destroy
                .push(Box::new(move |value| hook(value)));
        })
    }

    /// Never keeps more than `limit` objects idle. At the limit, those of the key that was used longest ago make way.
    #[doc(alias = "Capacity")]
    pub fn max_idle(mut self, limit: usize) -> Self {
        self.limits.max_idle = Some(limit);
        self
    }

    /// Never keeps more than `limit` bytes idle. At the limit, the objects of the key that was used longest ago make way.
    ///
    /// Beyond the first 128 KiB, the memory that the pool takes for keys with idle objects counts too.
    pub fn max_idle_bytes(mut self, limit: usize) -> Self {
        self.limits.max_idle_bytes = Some(limit);
        self
    }

    /// Lets objects expire that stay idle this long. Time passes only by [`KeyedPool::tick`].
    #[doc(alias = "ExpireTime")]
    pub fn idle_timeout(mut self, timeout: Duration) -> Self {
        self.limits.idle_timeout = Some(timeout);
        self
    }

    /// Builds the pool, with no keys yet.
    ///
    /// # Panics
    ///
    /// If `max_idle_bytes` is set on a [`with_reset`](KeyedPool::with_reset) pool with no [`measure`](Self::measure).
    #[must_use]
    #[track_caller]
    pub fn build(self) -> KeyedPool<K, T> {
        or_panic(check_new(&self.name, &self.limits));
        KeyedPool {
            group: Group::new(Keys::new(self.make_blueprint), self.name, self.limits),
        }
    }
}

impl<K, T> fmt::Debug for KeyedPoolBuilder<K, T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("KeyedPoolBuilder")
            .field("name", &self.name)
            .field("limits", &self.limits)
            .finish_non_exhaustive()
    }
}
