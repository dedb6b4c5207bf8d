use std::marker::PhantomData;
use std::ops::{Deref, DerefMut};
use std::panic::{RefUnwindSafe, UnwindSafe};
use std::ptr::NonNull;

use super::pooled::Pooled;
use crate::engine::typed::lease::RawLease;

/// A guard that shows its object as a `U`, from [`Pooled::map`](crate::Pooled::map).
///
/// Objects of several types and pools can then wait in one queue, as they would in `Box<dyn Trait>`.
///
/// ```
/// use pool_core::{MappedPooled, Poolable, Pooled};
/// use std::fmt::Debug;
///
/// let queue: [MappedPooled<dyn Debug>; 2] = [
///     Pooled::map(String::acquire(), |text| text as &mut dyn Debug),
///     Pooled::map(Vec::<u8>::acquire(), |bytes| bytes as &mut dyn Debug),
/// ];
/// assert_eq!(format!("{queue:?}"), r#"["", []]"#);
/// ```
#[must_use = "dropping the guard releases the object at once"]
pub struct MappedPooled<U: ?Sized> {
    /// An exclusive borrow, as a rule from the leased object, which is `'static`, does not move and is reached in no other
    /// way. It is valid while the lease is held and the lifetimes in `U` last. Dropping the guard does not touch it.
    view: NonNull<U>,
    /// Of a type that is `Send`.
    pub(super) lease: RawLease,
    invariant: PhantomData<*mut U>,
}

// SAFETY: the guard gives access to the `U` alone, and the object that it releases is `Send`.
unsafe impl<U: ?Sized + Send> Send for MappedPooled<U> {}
// SAFETY: a shared guard gives only `&U`.
unsafe impl<U: ?Sized + Sync> Sync for MappedPooled<U> {}

impl<T> Pooled<T> {
    /// Narrows the guard to a trait object or to a part of the object, with no allocation. The whole is still released.
    ///
    /// ```
    /// # use pool_core::{MappedPooled, Poolable, Pooled};
    /// use std::fmt::Write;
    ///
    /// let mut sink: MappedPooled<dyn Write> = Pooled::map(String::acquire(), |s| s as &mut dyn Write);
    /// write!(sink, "{}", 42)?;
    /// # Ok::<(), std::fmt::Error>(())
    /// ```
    #[inline]
    pub fn map<U: ?Sized>(guard: Self, project: impl FnOnce(&mut T) -> &mut U) -> MappedPooled<U>
    where
        T: Send,
    {
        let mut lease = guard.lease;
        MappedPooled::new(NonNull::from(project(lease.get_mut())), lease.erase())
    }

    /// Like [`map`](Self::map), for a part that may be missing.
    ///
    /// # Errors
    ///
    /// Gives the guard back if `project` finds nothing.
    ///
    /// # Examples
    ///
    /// ```
    /// # use pool_core::{Poolable, Pooled};
    /// let mut numbers = Pooled::try_map(Vec::<u8>::acquire(), |all| all.first_mut()).unwrap_err();
    /// numbers.push(7);
    /// assert_eq!(*Pooled::try_map(numbers, |all| all.first_mut()).unwrap(), 7);
    /// ```
    #[inline]
    pub fn try_map<U: ?Sized>(
        guard: Self,
        project: impl FnOnce(&mut T) -> Option<&mut U>,
    ) -> Result<MappedPooled<U>, Self>
    where
        T: Send,
    {
        let mut lease = guard.lease;
        match project(lease.get_mut()).map(NonNull::from) {
            Some(view) => Ok(MappedPooled::new(view, lease.erase())),
            None => Err(Self { lease }),
        }
    }
}

impl<U: ?Sized> MappedPooled<U> {
    #[inline]
    fn new(view: NonNull<U>, lease: RawLease) -> Self {
        Self {
            view,
            lease,
            invariant: PhantomData,
        }
    }

    /// Narrows the guard further. See [`Pooled::map`].
    ///
    /// `U` must borrow nothing, as the new guard could point into what it borrows and outlive that.
    ///
    /// ```
    /// # use pool_core::{MappedPooled, Pooled};
    /// let text = Pooled::map(Pooled::from("key=value"), |text| text.as_mut_str());
    /// assert_eq!(&*MappedPooled::map(text, |text| &mut text[4..]), "value");
    /// ```
    #[inline]
    pub fn map<V: ?Sized>(
        mut guard: Self,
        project: impl FnOnce(&mut U) -> &mut V,
    ) -> MappedPooled<V>
    where
        U: 'static,
    {
        MappedPooled::new(NonNull::from(project(&mut guard)), guard.lease)
    }

    /// Like [`map`](Self::map), for a part that may be missing.
    ///
    /// # Errors
    ///
    /// Gives the guard back if `project` finds nothing.
    #[inline]
    pub fn try_map<V: ?Sized>(
        mut guard: Self,
        project: impl FnOnce(&mut U) -> Option<&mut V>,
    ) -> Result<MappedPooled<V>, Self>
    where
        U: 'static,
    {
        match project(&mut guard).map(NonNull::from) {
            Some(view) => Ok(MappedPooled::new(view, guard.lease)),
            None => Err(guard),
        }
    }
}

impl<U: ?Sized> Deref for MappedPooled<U> {
    type Target = U;

    #[inline]
    fn deref(&self) -> &U {
        // SAFETY: the view is valid, as the lease is held and a borrow of the guard outlives no lifetime in `U`.
        unsafe { self.view.as_ref() }
    }
}

impl<U: ?Sized> DerefMut for MappedPooled<U> {
    #[inline]
    fn deref_mut(&mut self) -> &mut U {
        // SAFETY: as in `deref`, and the guard is borrowed exclusively.
        unsafe { self.view.as_mut() }
    }
}

impl<U: ?Sized> Unpin for MappedPooled<U> {}
impl<U: ?Sized + UnwindSafe> UnwindSafe for MappedPooled<U> {}
impl<U: ?Sized + RefUnwindSafe> RefUnwindSafe for MappedPooled<U> {}
