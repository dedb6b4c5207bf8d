//! Objects, pooled by key.

pub mod builder;
mod keys;
mod member;
mod shortcuts;

use std::borrow::Borrow;
use std::convert::Infallible;
use std::fmt;
use std::hash::{BuildHasher, Hash};
use std::panic::{RefUnwindSafe, UnwindSafe};
use std::sync::Arc;
use std::time::Duration;

use crate::engine::policy::stats::Stats;
use crate::engine::typed::lease::Lease;
use crate::group::Group;
use crate::guards::origin::Origin;
use crate::guards::pooled::Pooled;
use crate::poolable::erased::ErasedPool;
use keys::Keys;

/// A supply of objects that are not interchangeable: prefabs by name, or textures by descriptor.
///
/// An object goes back to the key that it was acquired with. The limits hold over all keys together, and at a limit the
/// objects of the key that was used longest ago make way. It is a handle: clones refer to the same objects.
///
/// ```
/// use pool_core::KeyedPool;
///
/// struct Texture {
///     size: (usize, usize),
/// }
///
/// let textures = KeyedPool::<(usize, usize), Texture>::with_reset(|_| ())
///     .measure(|texture| 4 * texture.size.0 * texture.size.1)
///     .max_idle_bytes(20 << 20)
///     .build();
///
/// for width in 1900..1920 {
///     for _frame in 0..5 {
///         let size = (width, 1080);
///         let _target = textures.acquire_or(&size, || Texture { size });
///     }
/// }
/// assert_eq!((textures.stats().created, textures.stats().idle), (20, 2));
/// ```
///
/// A key that has objects costs up to 4 KiB. One that has none is dropped by the next [`tick`](Self::tick) or
/// [`clear`](Self::clear), or else when the keys have grown by half. Keys are hashed with a seeded `foldhash`, and are
/// compared and dropped under no lock.
#[doc(alias("ObjectPoolManager", "IObjectPool"))]
pub struct KeyedPool<K: Send + Sync + 'static, T: Send + 'static> {
    pub(crate) group: Arc<Group<Keys<K, T>>>,
}

impl<K: Hash + Eq + Clone + Send + Sync + 'static, T: Send + 'static> KeyedPool<K, T> {
    /// Hands out an idle object of this key, or else one from `create`. Either has been reset.
    ///
    /// The key may be borrowed, as in `HashMap::get`: a `&str` for a `String` or an `Arc<str>`. It is copied only if the
    /// pool does not have it.
    ///
    /// ```
    /// let enemies = pool_core::KeyedPool::<String, Vec<u32>>::builder().build();
    /// drop(enemies.acquire_or("orc", Vec::new));
    /// drop(enemies.acquire_or("orc", || unreachable!()));
    /// ```
    #[inline(always)]
    #[cfg_attr(feature = "track", track_caller)]
    #[doc(alias = "Spawn")]
    pub fn acquire_or<Q>(&self, key: &Q, create: impl FnOnce() -> T) -> Pooled<T>
    where
        K: Borrow<Q>,
        Q: Hash + Eq + ToOwned<Owned: Into<K>> + ?Sized,
    {
        let Ok(object) = self.acquire_or_try(key, || Ok::<_, Infallible>(create()));
        object
    }

    /// Like [`acquire_or`](Self::acquire_or), for objects whose creation can fail.
    ///
    /// # Errors
    ///
    /// Those of `create`.
    #[inline(always)]
    #[cfg_attr(feature = "track", track_caller)]
    pub fn acquire_or_try<Q, E>(
        &self,
        key: &Q,
        create: impl FnOnce() -> Result<T, E>,
    ) -> Result<Pooled<T>, E>
    where
        K: Borrow<Q>,
        Q: Hash + Eq + ToOwned<Owned: Into<K>> + ?Sized,
    {
        let (origin, hash) = (Origin::caller(), self.group.kind.hasher.hash_one(key));
        let lease = match self.acquire_warm(key, hash) {
            Some(lease) => lease.after_dropping(create),
            None => self.acquire_slow(key, hash, create)?,
        };
        Ok(origin.guard(lease))
    }

    /// Destroys the idle objects of one key, and returns how many. Its objects that are in use come back as usual.
    ///
    /// ```
    /// let pool = pool_core::KeyedPool::<String, Vec<u8>>::builder().build();
    /// drop([pool.acquire_or("orc", Vec::new), pool.acquire_or("elf", Vec::new)]);
    /// assert_eq!((pool.clear_key("orc"), pool.clear_key("troll"), pool.stats().idle), (1, 0, 1));
    /// ```
    pub fn clear_key<Q: Hash + Eq + ?Sized>(&self, key: &Q) -> usize
    where
        K: Borrow<Q>,
    {
        let member = self
            .group
            .find_member(key, self.group.kind.hasher.hash_one(key));
        member.map_or(0, |it| it.0.pool.clear())
    }

    #[inline(always)]
    fn acquire_warm<Q: Eq + ?Sized>(&self, key: &Q, hash: u64) -> Option<Lease<T>>
    where
        K: Borrow<Q>,
    {
        let table = self.group.kind.shortcuts.table();
        let shortcut = table.get().get(&hash);
        let (pool, member) = shortcut.filter(|(_, member)| member.key.borrow() == key)?;
        let lease = pool.handle.acquire_cached();
        member.last_use.touch();
        lease
    }

    #[cold]
    #[inline(never)]
    fn acquire_slow<Q, E>(
        &self,
        key: &Q,
        hash: u64,
        create: impl FnOnce() -> Result<T, E>,
    ) -> Result<Lease<T>, E>
    where
        K: Borrow<Q>,
        Q: Eq + ToOwned<Owned: Into<K>> + ?Sized,
    {
        let pinned = self.group.member(key, hash);
        let member = &pinned.0;
        self.group
            .kind
            .shortcuts
            .table()
            .get_mut()
            .insert(hash, (member.pool.clone(), Arc::clone(member)));
        member.last_use.touch_after_all();
        member.pool.handle.acquire_or_try(create)
    }
}

impl<K: Send + Sync + 'static, T: Send + 'static> KeyedPool<K, T> {
    /// The counters of all keys together, those that have gone included.
    #[must_use]
    pub fn stats(&self) -> Stats {
        self.group.stats()
    }

    /// Does a [`Pool::tick`](crate::Pool::tick) for every key, and returns how many objects that destroyed. Its time grows
    /// with the number of keys.
    pub fn tick(&self, elapsed: Duration) -> usize {
        self.group.tick(elapsed)
    }

    /// Destroys every idle object, and returns how many.
    #[doc(alias = "ReleaseAllUnused")]
    pub fn clear(&self) -> usize {
        self.group.remove(usize::MAX)
    }
}

impl<K: Send + Sync + 'static, T: Send + 'static> Clone for KeyedPool<K, T> {
    fn clone(&self) -> Self {
        Self {
            group: Arc::clone(&self.group),
        }
    }
}

impl<K: Send + Sync + 'static, T: Send + 'static> fmt::Debug for KeyedPool<K, T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.group.describe("KeyedPool", f)
    }
}

// As for `Pool`.
impl<K: Send + Sync + 'static, T: Send + 'static> UnwindSafe for KeyedPool<K, T> {}
impl<K: Send + Sync + 'static, T: Send + 'static> RefUnwindSafe for KeyedPool<K, T> {}
