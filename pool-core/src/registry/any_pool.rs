use std::any::TypeId;
use std::borrow::Cow;
use std::fmt;
use std::panic::{RefUnwindSafe, UnwindSafe};
use std::sync::Arc;
use std::time::Duration;

use super::own::{Entry, Held};
use crate::engine::policy::stats::Stats;
use crate::guards::any::AnyPooled;
use crate::guards::origin::Origin;
#[cfg(feature = "track")]
use crate::pool::outstanding::Outstanding;
use crate::poolable::erased::ErasedPool;
use crate::poolable::listing::Listing;

/// A handle to a listed pool, whatever its type. Like a [`Pool`](crate::Pool), it keeps the pool open.
///
/// A process-wide pool that has not been used yet is built by [`add`](Self::add), [`prewarm`](Self::prewarm),
/// [`acquire`](Self::acquire), [`limits`](Self::limits) and the setters, and by nothing else.
///
/// ```
/// use pool_core::registry;
///
/// registry::register::<String>();
/// for pool in registry::pools() {
///     println!("{}: {} idle", pool.name(), pool.stats().idle);
/// }
/// ```
#[derive(Clone)]
pub struct AnyPool(Source);

#[derive(Clone)]
enum Source {
    ProcessWide {
        listing: Listing,
        unbuilt_name: Cow<'static, str>,
    },
    Own(Held),
}

impl AnyPool {
    pub(super) fn process_wide(listing: Listing) -> Self {
        let unbuilt_name = (listing.name)();
        Self(Source::ProcessWide {
            listing,
            unbuilt_name,
        })
    }

    /// `None` if the pool has closed.
    pub(super) fn own(entry: Arc<Entry>) -> Option<Self> {
        Held::new(entry).map(|held| Self(Source::Own(held)))
    }

    pub(super) fn is_process_wide(&self) -> bool {
        matches!(self.0, Source::ProcessWide { .. })
    }

    pub(super) fn if_built<R>(&self, operation: impl FnOnce(&dyn ErasedPool) -> R) -> Option<R> {
        match &self.0 {
            Source::ProcessWide { listing, .. } => (listing.built)().map(operation),
            Source::Own(Held(entry)) => entry.apply(operation),
        }
    }

    pub(super) fn once_built<R>(&self, operation: impl FnOnce(&dyn ErasedPool) -> R) -> R {
        match &self.0 {
            Source::ProcessWide { listing, .. } => operation((listing.build)()),
            Source::Own(Held(entry)) => entry.apply(operation).expect("the pool is held open"),
        }
    }

    fn object_type(&self) -> (TypeId, &'static str) {
        match &self.0 {
            Source::ProcessWide { listing, .. } => ((listing.type_id)(), (listing.type_name)()),
            Source::Own(Held(entry)) => entry.object_type,
        }
    }

    /// The pool's name.
    ///
    /// A name that is computed, rather than a literal or a constant in a derived type's attribute, is known only once
    /// the pool is built. Until then this is the type's name.
    #[must_use]
    pub fn name(&self) -> &str {
        match &self.0 {
            Source::ProcessWide {
                listing,
                unbuilt_name,
            } => (listing.built)().map_or(unbuilt_name, ErasedPool::name),
            Source::Own(Held(entry)) => &entry.name,
        }
    }

    /// The `TypeId` of the pool's objects.
    #[must_use]
    pub fn object_type_id(&self) -> TypeId {
        self.object_type().0
    }

    /// The full name of the type of the pool's objects.
    #[must_use]
    pub fn object_type_name(&self) -> &'static str {
        self.object_type().1
    }

    /// See [`Pool::stats`](crate::Pool::stats).
    #[must_use]
    pub fn stats(&self) -> Stats {
        self.if_built(|pool| pool.stats()).unwrap_or_default()
    }

    /// See [`Pool::add`](crate::Pool::add).
    pub fn add(&self, count: usize) -> usize {
        self.once_built(|pool| pool.add(count))
    }

    /// See [`Pool::prewarm`](crate::Pool::prewarm).
    pub fn prewarm(&self, idle: usize) -> usize {
        self.once_built(|pool| pool.prewarm(idle))
    }

    /// See [`Pool::remove`](crate::Pool::remove).
    pub fn remove(&self, count: usize) -> usize {
        self.if_built(|pool| pool.remove(count)).unwrap_or(0)
    }

    /// See [`Pool::clear`](crate::Pool::clear).
    pub fn clear(&self) -> usize {
        self.remove(usize::MAX)
    }

    /// See [`Pool::tick`](crate::Pool::tick).
    pub fn tick(&self, elapsed: Duration) -> usize {
        self.if_built(|pool| pool.tick(elapsed)).unwrap_or(0)
    }

    /// See [`Pool::acquire`](crate::Pool::acquire).
    ///
    /// # Panics
    ///
    /// For a [`KeyedPool`](crate::KeyedPool), which needs a key.
    #[cfg_attr(feature = "track", track_caller)]
    pub fn acquire(&self) -> AnyPooled {
        let origin = Origin::caller();
        self.once_built(|pool| pool.acquire(origin))
    }

    /// See [`Pool::outstanding`](crate::Pool::outstanding). Needs the `track` feature.
    #[cfg(feature = "track")]
    #[must_use]
    pub fn outstanding(&self) -> Vec<Outstanding> {
        self.if_built(|pool| pool.outstanding()).unwrap_or_default()
    }
}

impl fmt::Debug for AnyPool {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("AnyPool")
            .field("name", &self.name())
            .field("stats", &self.stats())
            .finish()
    }
}

// As for `Pool`.
impl UnwindSafe for AnyPool {}
impl RefUnwindSafe for AnyPool {}
