//! The user's code for one pool.

use super::release::{self, Routines};

pub(crate) type Hook<T> = Box<dyn Fn(&mut T) + Send + Sync>;
pub(crate) type Question<T, Answer> = Box<dyn Fn(&T) -> Answer + Send + Sync>;

#[repr(C)]
pub(crate) struct Recipe<T> {
    /// Made for the type of closure that is in `reset`, so that it is inlined in them.
    pub(super) routines: Routines,
    pub(super) create: Box<dyn Fn() -> T + Send + Sync>,
    pub(super) reset: Hook<T>,
    pub(crate) measure: Option<Question<T, usize>>,
    pub(crate) on_acquire: Box<[Hook<T>]>,
    pub(crate) on_release: Box<[Hook<T>]>,
    pub(crate) keep_if: Box<[Question<T, bool>]>,
    pub(crate) on_destroy: Box<[Hook<T>]>,
}

impl<T: 'static> Recipe<T> {
    pub(crate) fn new<R>(create: impl Fn() -> T + Send + Sync + 'static, reset: R) -> Self
    where
        R: Fn(&mut T) + Send + Sync + 'static,
    {
        Self {
            create: Box::new(create),
            reset: Box::new(reset),
            routines: Routines {
                recycle: release::express::<T, R>,
                finish: release::finish::<T, R>,
            },
            measure: None,
            on_acquire: Box::default(),
            on_release: Box::default(),
            keep_if: Box::default(),
            on_destroy: Box::default(),
        }
    }
}

impl<T> Recipe<T> {
    /// # Safety
    ///
    /// The recipe was made with an `R`.
    #[inline(always)]
    pub(super) unsafe fn reset_as<R>(&self) -> &R {
        // SAFETY: the box holds an `R`.
        unsafe { &*std::ptr::from_ref(&*self.reset).cast::<R>() }
    }

    /// Whether an acquire or a release that keeps its object runs no user code but reset.
    pub(super) fn is_plain(&self) -> bool {
        self.on_acquire.is_empty() && self.on_release.is_empty() && self.keep_if.is_empty()
    }

    pub(super) fn heap_bytes(&self, value: &T) -> usize {
        self.measure.as_ref().map_or(0, |measure| measure(value))
    }
}

pub(super) fn run_all<T>(hooks: &[Hook<T>], value: &mut T) {
    for hook in hooks {
        hook(value);
    }
}

/// Hooks are kept in boxed slices, which make a pool smaller than vectors would.
pub(crate) fn append<H>(hooks: &mut Box<[H]>, hook: H) {
    *hooks = std::mem::take(hooks).into_iter().chain([hook]).collect();
}
