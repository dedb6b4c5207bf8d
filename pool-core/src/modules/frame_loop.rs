use std::fmt;

use super::bindings;
use super::error::ModuleError;
use super::frame_time::FrameTime;
use super::module::{Bindings, Context, Module};
use super::roster::{Entry, Roster};
use crate::engine::sys::unwind::Panics;
use crate::registry;

/// One [`Module`] of each type, and the loop that runs them. The [module documentation](super) has an example.
///
/// Modules need not be `Send`, so this stays on its thread. Dropping it does all that [`shutdown`](Self::shutdown) does,
/// except that it leaves the pools alone.
///
/// # Panics in your code
///
/// If a module's `update`, `shutdown` or destructor panics, the operation finishes for all other modules, and the first
/// panic then reaches the caller. A module whose `update` panicked stays, and is updated and shut down as usual. One
/// whose `default` or `priority` panics is not added.
#[derive(Default)]
#[doc(alias("GameFrameworkEntry", "GameEntry"))]
pub struct Modules {
    roster: Roster<dyn Module>,
    bindings: Bindings,
}

impl Modules {
    /// A loop with no modules.
    #[must_use]
    pub fn new() -> Self {
        Self::default()
    }

    /// The module of type `M`, created if there is none.
    ///
    /// ```
    /// # use pool_core::modules::{Modules, PoolModule};
    /// let mut modules = Modules::new();
    /// assert!(modules.find::<PoolModule>().is_none());
    /// modules.get::<PoolModule>();
    /// assert!(modules.find::<PoolModule>().is_some());
    /// ```
    #[doc(alias = "GetModule")]
    pub fn get<M: Module + Default>(&mut self) -> &mut M {
        self.roster.get()
    }

    /// The module of type `M`, if there is one.
    #[must_use]
    pub fn find<M: Module>(&mut self) -> Option<&mut M> {
        self.roster.find()
    }

    /// Adds a module that you have created.
    ///
    /// If there is one of that type already, it is shut down and returned. The new one takes over its interfaces, and
    /// counts as the newest module.
    ///
    /// # Panics
    ///
    /// If the old module's `shutdown` panics, after it has been replaced and dropped.
    ///
    /// # Examples
    ///
    /// ```
    /// # use pool_core::modules::{Context, FrameTime, Module, Modules};
    /// struct Level(&'static str);
    /// # impl Module for Level {
    /// #     fn update(&mut self, _: FrameTime, _: &mut Context<'_>) {}
    /// # }
    ///
    /// let mut modules = Modules::new();
    /// modules.insert(Level("forest"));
    /// let finished = modules.insert(Level("cave"));
    /// assert_eq!(finished.unwrap().0, "forest");
    /// assert_eq!(modules.find::<Level>().unwrap().0, "cave");
    /// ```
    pub fn insert<M: Module>(&mut self, module: M) -> Option<M> {
        let new = Entry::new(module);
        let Some(at) = self.roster.position::<M>() else {
            self.roster.push(new);
            return None;
        };
        Panics::finish(|panics| {
            let finished = self.run(at, panics, |module, others| module.shutdown(others));
            let old = self.roster.remove(at);
            self.roster.push(new);
            if finished {
                return old.into_module();
            }
            // Dropped by the unwinding, a destructor that panics too would abort the process.
            panics.catch(|| drop(old));
            None
        })
    }

    /// Makes `M` the module behind the interface `I`, in place of any other. `view` is usually `|module| module`.
    ///
    /// This creates no module, and removes none. A module may have any number of interfaces. For one with no
    /// `Default`, use [`bind_inserted`](Self::bind_inserted).
    ///
    /// ```
    /// # use pool_core::modules::{Context, FrameTime, Module, Modules};
    /// trait Audio {
    ///     fn play(&mut self, sound: &'static str);
    /// }
    ///
    /// #[derive(Default)]
    /// struct Mixer(Vec<&'static str>);
    /// # impl Module for Mixer {
    /// #     fn update(&mut self, _: FrameTime, _: &mut Context<'_>) {}
    /// # }
    ///
    /// impl Audio for Mixer {
    ///     fn play(&mut self, sound: &'static str) {
    ///         self.0.push(sound);
    ///     }
    /// }
    ///
    /// let mut modules = Modules::new();
    /// modules.bind::<dyn Audio, Mixer>(|mixer| mixer);
    /// modules.resolve::<dyn Audio>()?.play("bang");
    /// assert_eq!(modules.get::<Mixer>().0, ["bang"]);
    /// # Ok::<(), pool_core::modules::ModuleError>(())
    /// ```
    pub fn bind<I: ?Sized + 'static, M: Module + Default>(&mut self, view: fn(&mut M) -> &mut I) {
        bindings::bind(&mut self.bindings, view);
    }

    /// Like [`bind`](Self::bind), for a module that has no `Default`. [Insert](Self::insert) it before or after this.
    pub fn bind_inserted<I: ?Sized + 'static, M: Module>(&mut self, view: fn(&mut M) -> &mut I) {
        bindings::bind_inserted(&mut self.bindings, view);
    }

    /// The module that is [bound](Self::bind) to the interface `I`: the same one that [`get`](Self::get) returns.
    ///
    /// # Errors
    ///
    /// If nothing is bound to `I`, or the module of [`bind_inserted`](Self::bind_inserted) is not in the loop.
    #[doc(alias = "GetModule")]
    pub fn resolve<I: ?Sized + 'static>(&mut self) -> Result<&mut I, ModuleError> {
        bindings::resolve(&self.bindings, &mut self.roster)
    }

    /// Runs one frame: the highest priority first, and equal priorities in order of creation.
    ///
    /// A module that is created meanwhile starts with the next frame. The loop itself allocates nothing.
    ///
    /// # Panics
    ///
    /// If a module panics, after all others have been updated.
    #[doc(alias = "Update")]
    pub fn update(&mut self, time: FrameTime) {
        Panics::finish(|panics| {
            for at in 0..self.roster.put_in_order() {
                self.run(at, panics, |module, others| module.update(time, others));
            }
        });
    }

    /// Shuts the modules down in the reverse of the update order, drops them in that order, and then calls
    /// [`registry::clear_all`].
    ///
    /// No module is dropped before all are shut down, so each can still reach the others. One that is created meanwhile
    /// is shut down too. Afterwards the loop is empty and can be used again; its bindings stay.
    ///
    /// # Panics
    ///
    /// If a module or a pooled object's destructor panics, after all of this is done.
    ///
    /// # Examples
    ///
    /// ```
    /// # use pool_core::modules::{Modules, PoolModule};
    /// # use pool_core::Poolable;
    /// let mut modules = Modules::new();
    /// modules.get::<PoolModule>();
    /// String::pool().prewarm(8);
    ///
    /// modules.shutdown();
    /// assert!(modules.find::<PoolModule>().is_none());
    /// assert_eq!(String::pool().stats().idle, 0);
    /// ```
    #[doc(alias = "Shutdown")]
    pub fn shutdown(&mut self) {
        Panics::finish(|panics| {
            self.retire_all(panics);
            panics.catch(registry::clear_all);
        });
    }

    /// This ends whatever the modules ask for: each type is created once at most, as none is removed before the end.
    fn retire_all(&mut self, panics: &mut Panics) {
        while let Some(at) = self.roster.next_to_shut_down() {
            self.run(at, panics, |module, others| module.shutdown(others));
        }
        while let Some(entry) = self.roster.pop() {
            panics.catch(|| drop(entry));
        }
    }

    /// Tells whether `step` finished without a panic.
    fn run(
        &mut self,
        at: usize,
        panics: &mut Panics,
        step: impl FnOnce(&mut dyn Module, &mut Context<'_>),
    ) -> bool {
        let bindings = &self.bindings;
        self.roster.run(at, panics, |module, roster| {
            step(module, &mut Context { roster, bindings });
        })
    }
}

impl Drop for Modules {
    fn drop(&mut self) {
        Panics::finish(|panics| self.retire_all(panics));
    }
}

/// Shows each module's name and priority.
impl fmt::Debug for Modules {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Modules").field(&self.roster).finish()
    }
}
